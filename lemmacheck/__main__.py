"""`python -m lemmacheck`."""

from lemmacheck.cli.main import main

raise SystemExit(main())
