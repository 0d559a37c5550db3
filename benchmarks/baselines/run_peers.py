"""Run SymPy, z3, cvc5 and Hypothesis over a file of claims.

    python run_peers.py CLAIMS.jsonl OUT.json

Each peer gets each claim in a forked process, after the imports, with a cap on its CPU time. Its
answer is taken at face value. This needs a POSIX system, and claims that you trust.
"""

import json
import os
import select
import signal
import sys
import tempfile
from pathlib import Path

import hypothesis
import sympy as sp
from peer_claims import CAP, Unsupported
from peer_hypothesis import peer_hypothesis
from peer_smt import peer_cvc5, peer_z3
from peer_sympy import peer_sympy

PEERS = {"sympy": peer_sympy, "z3": peer_z3, "cvc5": peer_cvc5, "hypothesis": peer_hypothesis}


def capped(peer, claim):
    r, w = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, CAP)
            try:
                out = peer(claim)
            except Unsupported as e:
                out = "unknown", f"cannot express {e}"
            except Exception as e:
                out = "unknown", f"error: {type(e).__name__}: {e}"[:200]
            os.write(w, json.dumps(out).encode())
        finally:
            os._exit(0)
    os.close(w)
    if select.select([r], [], [], 20 * CAP)[0]:
        data = os.read(r, 1 << 16)
    else:
        os.kill(pid, signal.SIGKILL)
        data = b""
    os.close(r)
    _, status, usage = os.wait4(pid, 0)
    timed_out = os.WIFSIGNALED(status) and os.WTERMSIG(status) in (signal.SIGPROF, signal.SIGKILL)
    verdict, note = json.loads(data) if data else ("unknown", "timeout" if timed_out else "crash")
    return {"verdict": verdict, "seconds": round(usage.ru_utime + usage.ru_stime, 3), "note": note}


def main(claims, out):
    corpus = [json.loads(line) for line in Path(claims).read_text().splitlines() if line.strip()]
    results = {}
    with tempfile.TemporaryDirectory() as home:
        hypothesis.configuration.set_hypothesis_home_dir(home)
        warm = {"vars": {"x": "real (0, 1)"}, "assume": [], "claim": "x^2 + exp(x) <= 0"}
        peer_sympy(warm), peer_hypothesis(warm), sp.ask(sp.Q.positive(sp.Symbol("x")))  # imports
        for c in corpus:
            results[c["id"]] = {name: capped(peer, c) for name, peer in PEERS.items()}
            print(c["id"], *(r["verdict"] for r in results[c["id"]].values()), flush=True)
    Path(out).write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
