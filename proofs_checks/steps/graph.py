"""What rests on what: each link on the lines that it used, and each statement on its proof."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from lemmacheck.proofs_checks.results.report import is_alarm
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.theory.documents.tree import Block, Document, Reference, plain, walk

Node = tuple[str, int]  # ("link", its number) or ("statement", its key)


def connect(
    document: Document, lines: Sequence[Line], results: Mapping[int, Result]
) -> list[dict[str, Any]]:
    """Fill in each link's `given` and `rests_on`, and return a record for each statement."""
    edges: dict[Node, set[Node]] = defaultdict(set)
    inside: dict[int | None, list[Line]] = defaultdict(list)
    for line in (line for line in lines if line.number in results):
        inside[line.within].append(line)
        if line.within is not None:
            edges["statement", line.within].add(("link", line.number))
        edges["link", line.number] |= _name_facts(line, results)
    blocks, cites = _statements(document)
    ids = {
        key: block.label or f"{block.name}-{block.number or key}" for key, block in blocks.items()
    }
    alarms = {number: str(r.location) for number, r in results.items() if is_alarm(r)}
    for key, cited in cites.items():
        edges["statement", key] |= {("statement", other) for other in cited}
    resting = _resting(edges, alarms)
    for line in (line for line in lines if line.number in results):
        result = results[line.number]
        result.within = ids.get(line.within or -1)
        result.rests_on = [alarms[n] for n in resting["link", line.number] if n != line.number]
    records = []
    for key, block in blocks.items():
        own = [line for line in inside[key] if results[line.number].role == "claim"]
        used = {node for line in own for node in edges["link", line.number]} | edges[
            "statement", key
        ]
        numbers = {line.number for line in own}
        records.append(
            {
                "id": ids[key],
                "title": f"{block.name.capitalize()} {block.number}".strip(),
                "name": plain(block.title),
                "location": block.location,
                "claims": len(own),
                "proved": sum(results[number].verdict == "proved" for number in numbers),
                "uses": [ids[k] for kind, k in sorted(used) if kind == "statement" and k != key],
                "alarms": [alarms[number] for number in sorted(numbers & alarms.keys())],
                "rests_on": [alarms[n] for n in resting["statement", key] if n not in numbers],
            }
        )
    return [
        record for record in records if record["claims"] or record["uses"] or _used(record, records)
    ]


def _used(record: dict[str, Any], records: list[dict[str, Any]]) -> bool:
    return any(record["id"] in other["uses"] for other in records)


def _name_facts(line: Line, results: Mapping[int, Result]) -> set[Node]:
    """Give each fact that a link or its repair used its place in the document."""
    result = results[line.number]
    if evidence := (result.suspect or {}).get("evidence"):
        evidence["given"], _ = _named(evidence.get("given", []), line, results)
    result.given, used = _named(result.given, line, results)
    return used


def _named(
    given: list[dict[str, Any]], line: Line, results: Mapping[int, Result]
) -> tuple[list[dict[str, Any]], set[Node]]:
    used: set[Node] = set()
    named = []
    for entry in given if line.step else ():
        fact = line.step.facts[entry["fact"]]  # type: ignore[union-attr]
        sources = [results[number] for number in fact.sources if number in results]
        claims = [source for source in sources if source.role == "claim"]
        checked = all(source.verdict == "proved" for source in claims) if claims else None
        place = {"location": fact.location, "statement": entry["statement"], "kind": fact.kind}
        named.append(place | {"proved": checked})
        used |= {("link", number) for number in fact.sources}
        used |= set() if fact.owner is None else {("statement", fact.owner)}
    return named, used


def _statements(document: Document) -> tuple[dict[int, Block], dict[int, set[int]]]:
    """The statements by key, and those that each one's proof cites."""
    blocks: dict[int, Block] = {}
    cited: list[tuple[int, str]] = []
    for node, around in walk(document.children):
        if isinstance(node, Block) and node.kind == "statement" and node.restates is None:
            blocks[node.key] = node
        proofs = [block for block in around if block.proves]
        if isinstance(node, Reference) and proofs and node not in proofs[-1].title:
            cited += [(key, label) for key in proofs[-1].proves for label in node.labels]
    keys = {label: key for key, block in blocks.items() for label in block.labels}
    cites: dict[int, set[int]] = defaultdict(set)
    for key, label in cited:
        if label in keys and keys[label] != key:
            cites[key].add(keys[label])
    return blocks, cites


def _resting(edges: Mapping[Node, set[Node]], alarms: Mapping[int, str]) -> dict[Node, list[int]]:
    """For each node, the alarms that can be reached from it."""
    users: dict[Node, list[Node]] = defaultdict(list)
    for node, used in edges.items():
        for other in used:
            users[other].append(node)
    resting: dict[Node, list[int]] = defaultdict(list)
    for number in sorted(alarms):
        seen, pending = set[Node](), [("link", number)]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                resting[node].append(number)
                pending += users[node]
    return resting
