"""The bundled audits, one folder for each paper."""

from lemmacheck.proofs_checks.bundled import BUNDLED as BUNDLED
