"""Independent jobs, each in a process that can be killed alone at its deadline.

SymPy and solvers cannot be interrupted from inside, so a time limit is kept by killing the
process. The processes are local, or belong to the workers of a Dask cluster.
"""

from lemmacheck.proofs_checks.jobs.job import Job, JobFailure
from lemmacheck.proofs_checks.jobs.runner import run_jobs

__all__ = ["Job", "JobFailure", "run_jobs"]
