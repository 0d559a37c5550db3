"""The audit of both papers on two cores, against one."""

import json
import os
from functools import partial

import harness


def verdicts(jobs, found):
    output = harness.run(*harness.LEMMACHECK, "audit", "--json", "--jobs", jobs)
    results = json.loads(output)["results"]
    found.append([(result["id"], result["verdict"], result.get("witness")) for result in results])


def rows():
    found = []
    two = harness.seconds(partial(verdicts, 2, found))
    one = harness.seconds(partial(verdicts, 1, found)) if (os.cpu_count() or 1) > 1 else None
    differing = sum(a != b for a, b in zip(found[0], found[-1], strict=True))
    remark = f"{len(found[0])} items" + f", {differing} results differ" * bool(differing)
    return [harness.Row("`audit` on two cores", "one core", two, one, remark)]
