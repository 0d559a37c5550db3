"""Jobs on local worker processes."""

import math
import os
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest

from lemmacheck import InputError
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.theory.exact import rational

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def outcomes(*jobs, workers=2):
    found = dict(run_jobs(jobs, workers=workers))
    return [found[index] for index in range(len(jobs))]


def script(folder, body, name="script.py"):
    header = "from lemmacheck.proofs_checks.jobs import Job, run_jobs\n"
    (folder / name).write_text(header + textwrap.dedent(body))
    return [sys.executable, name]


def output(command, folder, **environment):
    options = {"cwd": folder, "env": os.environ | environment, "timeout": 120, "text": True}
    return subprocess.run(command, capture_output=True, check=True, **options)


def test_ten_thousand_jobs_each_come_back_once():
    jobs = [Job(math.isqrt, (n * n,), timeout=60) for n in range(10_000)]
    assert sorted(run_jobs(jobs, workers=2)) == [(n, n) for n in range(10_000)]


def test_no_jobs_give_nothing():
    assert list(run_jobs([])) == []


def test_a_worker_is_reused_between_calls():
    assert outcomes(Job(os.getpid)) == outcomes(Job(os.getpid)) != [os.getpid()]


def test_a_job_stuck_in_c_is_killed_alone():
    stuck, neighbour = outcomes(Job(pow, (9, 9**9), timeout=0.2), Job(time.sleep, (0.6,)))
    assert (stuck.kind, stuck.reason) == ("timeout", "stopped at the time limit of 0.2 s")
    assert neighbour is None


def test_a_dead_worker_costs_one_job():
    before, dead, after = outcomes(Job(abs, (-1,)), Job(os._exit, (3,)), Job(abs, (-2,)), workers=1)
    assert (before, after) == (1, 2)
    assert (dead.kind, dead.reason) == ("died", "its worker process died (exit status 3)")


def test_a_worker_that_died_while_idle_costs_nothing():
    (pid,) = outcomes(Job(os.getpid))
    worker = psutil.Process(pid)
    worker.kill()
    worker.wait(60)
    assert outcomes(Job(abs, (-1,))) == [1]


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        (Job(math.sqrt, (-1,)), "ValueError: "),
        (Job(sys.exit, (4,)), "SystemExit: 4"),
        (Job(bytes, (2**60,)), "out of memory"),
        (Job(memoryview, (b"",)), "TypeError: cannot pickle"),
        (Job(input), "EOFError"),
    ],
)
def test_an_exception_is_a_failure_of_one_line(job, reason):
    (failure,) = outcomes(job)
    assert isinstance(failure, JobFailure)
    assert failure.kind == "error"
    assert failure.reason.startswith(reason)
    assert "Traceback" in failure.traceback


def test_an_input_error_crosses_intact():
    with pytest.raises(InputError, match="^p divides by zero: '1/0'$"):
        outcomes(Job(rational, ("1/0", "p")))


@pytest.mark.parametrize("workers", [0, -1, 10**6, 1.5])
def test_a_senseless_number_of_workers_is_refused(workers):
    with pytest.raises(InputError, match="from 1 to 1024"):
        outcomes(Job(os.getpid), workers=workers)


def test_an_enormous_time_limit_is_no_limit():
    assert outcomes(Job(abs, (-1,), timeout=1e300)) == [1]


def test_large_values_cross_both_ways():
    assert outcomes(Job(bytes.upper, (b"a" * 5_000_000,))) == [b"A" * 5_000_000]


def test_libraries_get_one_thread_and_sets_one_order():
    names = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONHASHSEED"]
    assert outcomes(*(Job(os.getenv, (name,)) for name in names)) == ["1", "1", "1", "0"]


def test_a_warm_worker_follows_its_caller_to_another_folder(tmp_path, monkeypatch):
    outcomes(Job(os.getcwd))
    monkeypatch.chdir(tmp_path)
    assert outcomes(Job(os.getcwd)) == [os.getcwd()]


def test_importing_is_not_charged_to_the_job(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text(
        f"import os, time\nif os.getpid() != {os.getpid()}: time.sleep(1.5)\ndef f(): return 7\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert outcomes(Job(__import__("slow_to_import").f, timeout=1)) == [7]


def test_an_unguarded_script_runs_once_and_prints_stay_off_its_stdout(tmp_path):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks" / "sitecustomize.py").write_text(
        "import sys\nif sys.flags.safe_path: print('noise', end='', flush=True)"
    )
    body = """
        import os
        jobs = [Job(print, ("stray",)), Job(os.write, (1, b"raw"))]
        print(list(run_jobs(jobs, workers=1)))
    """
    done = output(script(tmp_path, body), tmp_path, PYTHONPATH=str(tmp_path / "hooks"))
    assert done.stdout == "[(0, None), (1, 3)]\n"
    assert done.stderr == "stray\nraw"


def test_the_callers_folder_shadows_nothing(tmp_path):
    for name in ["faulthandler", "ctypes", "colorsys", "flint"]:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    body = """
        code = "__import__('colorsys').ONE_THIRD * int(__import__('flint').fmpz(3))"
        print(list(run_jobs([Job(eval, (code,))])))
    """
    assert output(script(tmp_path, body), tmp_path).stdout == "[(0, 1.0)]\n"


def test_closing_the_iterator_kills_what_still_runs():
    stuck = "print(9**9**9)"
    running = run_jobs([Job(time.sleep, (0.3,)), Job(exec, (stuck,))], workers=2)
    next(running)
    before = {child.pid for child in psutil.Process().children()}
    running.close()
    assert len(before - {child.pid for child in psutil.Process().children()}) == 1


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_its_parent(tmp_path, ending):
    work = "9**9**9" if sys.platform == "linux" else "__import__('time').sleep(600)"
    body = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        work = "import os; os.write(2, b'%d\\\\n' % os.getpid()); " + {work!r}
        list(run_jobs([Job(exec, (work,))] * 4, workers=2))
    """
    with subprocess.Popen(script(tmp_path, body), cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stderr.readline())) for _ in range(2)]
        parent.send_signal(getattr(signal, ending))
        try:  # the pipe closes only when every process that holds it has gone
            rest = parent.communicate(timeout=20)[1]
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            raise
    assert not any(line.isdigit() for line in rest.splitlines())


def test_a_job_starts_while_the_next_is_being_made(tmp_path):
    def jobs():
        yield Job(os.mkdir, (str(tmp_path / "made"),))
        deadline = time.monotonic() + 60
        while not os.listdir(tmp_path) and time.monotonic() < deadline:
            time.sleep(0.01)
        yield Job(len, (os.listdir(tmp_path),))

    assert dict(run_jobs(jobs(), workers=2)) == {0: None, 1: 1}
