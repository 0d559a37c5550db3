"""Jobs on a real Dask cluster on the loopback interface."""

import contextlib
import json
import logging
import math
import os
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from lemmacheck import InputError, check_file
from lemmacheck.cli.main import main
from lemmacheck.proofs_checks.deciding import checking
from lemmacheck.proofs_checks.jobs import Job, cluster, run_jobs
from lemmacheck.reports import progress
from lemmacheck.theory.exact import rational

distributed = pytest.importorskip("distributed")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}


@pytest.fixture(scope="module")
def address():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as running:
        yield running.scheduler_address


def outcomes(address, *jobs):
    found = dict(run_jobs(jobs, scheduler=address))
    return [found[index] for index in range(len(jobs))]


def test_values_failures_and_time_limits_are_those_of_local_workers(address):
    jobs = [Job(pow, (9, 9**9), timeout=0.2), Job(os._exit, (3,)), Job(math.sqrt, (-1,))]
    found = outcomes(address, *jobs, *(Job(math.isqrt, (n * n,)) for n in range(100)))
    assert [failure.kind for failure in found[:3]] == ["timeout", "died", "error"]
    assert found[3:] == list(range(100))


def test_a_documents_links_get_the_same_results_there(address, tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(r"Let $c = 2a$ and $a > 1$. Then \[ c + a = 3a > 3 \ge g(a) . \]")
    here, there = (check_file(path, cache=False, jobs=1, scheduler=one) for one in (None, address))
    found = [[(link.verdict, link.given) for link in one[0].links] for one in (here, there)]
    assert found[0] == found[1]
    assert [verdict for verdict, _ in found[1]] == ["proved", "proved", "skipped"]


def test_an_input_error_crosses_intact(address):
    with pytest.raises(InputError, match="^p divides by zero: '1/0'$"):
        outcomes(address, Job(rational, ("1/0", "p")))


def test_giving_up_kills_the_jobs_on_the_cluster(address, tmp_path):
    note = tmp_path / "pid"
    stuck = f"import os, time; open({str(note)!r}, 'w').write(str(os.getpid())); time.sleep(600)"
    running = run_jobs([Job(exec, (stuck,)), Job(abs, (-1,))], scheduler=address)
    assert next(running) == (1, 1)
    while not (note.exists() and note.read_text()):
        time.sleep(0.05)
    worker = psutil.Process(int(note.read_text()))
    running.close()
    worker.wait(60)
    assert not worker.is_running()


def test_the_jobs_of_a_killed_dask_worker_are_run_again(address, tmp_path):
    mark = tmp_path / "killed"
    kill_once = (
        "import os, psutil, time\n"
        f"if not os.path.exists({str(mark)!r}):\n"
        f"    open({str(mark)!r}, 'w').close(); psutil.Process().parent().kill(); time.sleep(600)"
    )
    squares = [Job(math.isqrt, (n * n,)) for n in range(10)]
    found = outcomes(address, *squares, Job(exec, (kill_once,)), *squares)
    assert mark.exists()
    assert found == [*range(10), None, *range(10)]


def test_a_cluster_without_workers_is_one_line(monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKERS_SECONDS", 0.1)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(InputError, match="has no workers"),
    ):
        outcomes(empty.scheduler_address, Job(abs, (-1,)))


def test_a_scheduler_that_goes_away_is_one_line():
    options = {"n_workers": 1, "threads_per_worker": 1, **LOOPBACK}
    with distributed.LocalCluster(**options) as doomed:
        jobs = [Job(time.sleep, (0.2,))] * 100
        running = run_jobs(jobs, scheduler=doomed.scheduler_address)
        next(running)
        doomed.close()
        with pytest.raises(InputError, match="lost the Dask scheduler"):
            list(running)


def test_a_scheduler_that_is_killed_logs_no_traceback(tmp_path, caplog, monkeypatch):
    note = tmp_path / "scheduler.json"
    options = ["--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", "scheduler", "--no-dashboard", *options]
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    with subprocess.Popen([*command, "--scheduler-file", note]) as scheduler:
        try:
            with distributed.Client(scheduler_file=str(note), timeout=120) as client:
                address = client.scheduler.address
            threading.Timer(1, scheduler.kill).start()
            with pytest.raises(InputError, match="Dask scheduler at"):
                outcomes(address, Job(abs, (-1,)))
        finally:
            scheduler.kill()
    assert [record.name for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_an_unreachable_scheduler_is_one_line(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:  # a port of our own, on which nothing listens
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            outcomes(f"tcp://127.0.0.1:{silent.getsockname()[1]}", Job(abs, (-1,)))


@pytest.mark.parametrize("malformed", ["", "pigeon://", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_one_line(malformed):
    with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        outcomes(malformed, Job(abs, (-1,)))


def test_a_missing_extra_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="needs Dask.*cluster"):
        outcomes("unused", Job(abs, (-1,)))


def test_losing_the_scheduler_keeps_the_results_so_far(tmp_path, monkeypatch, capsys):
    claims = tmp_path / "claims.jsonl"
    claims.write_text('{"claim": "1 < 2"}\n{"claim": "2 < 3"}')
    jobs = iter([checking._job, lambda *_: Job(time.sleep, (600,))])
    monkeypatch.setattr(checking, "_job", lambda *args: next(jobs)(*args))
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **LOOPBACK) as doomed:
        closing = contextlib.nullcontext(lambda *_: doomed.close())
        monkeypatch.setattr(progress, "progress_display", lambda: closing)
        status = main(["check", str(claims), "--json", "--scheduler", doomed.scheduler_address])
    output = capsys.readouterr()
    report = json.loads(output.out)
    assert (status, report["interrupted"]) == (2, True)
    assert [result["verdict"] for result in report["results"]] == ["proved"]
    assert "lost the Dask scheduler" in output.err


def test_a_worker_with_other_source_code_gives_no_verdict(address, monkeypatch):
    monkeypatch.setattr(cluster, "_LOADED_SOURCE", "0" * 32)
    with pytest.raises(InputError, match="has other source code than this machine"):
        outcomes(address, Job(abs, (-1,)))
