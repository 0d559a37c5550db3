"""Every benchmark, as one table. `make bench` runs this."""

import audit
import check
import classes
import derive
import harness
import lsa_training
import posterior
import verify

if __name__ == "__main__":
    modules = (check, verify, derive, posterior, classes, lsa_training, audit)
    harness.main(*(module.rows for module in modules))
