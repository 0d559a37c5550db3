"""A witness with sorts as equations: `x = [1, 0]`, `a[2] = 5`, and a line for each outcome."""

from collections.abc import Iterator, Mapping
from typing import Any

from lemmacheck.theory.language.sorts import Function, Law, Map, Norm, Random, Sequence, Set, Sort

WEIGHTS, UNNAMED_DIMENSION = "@weights", "@d"
_Equation = tuple[int | None, str, str]  # the outcome at which it holds, and its two sides


def witness_groups(
    witness: Mapping[str, Any], sorts: Mapping[str, Sort]
) -> list[tuple[str, list[tuple[str, str]]]]:
    """Headings with their equations: single values, then each table, then each outcome."""
    single: list[tuple[str, str]] = []
    tables: dict[str, list[tuple[str, str]]] = {}
    outcomes: dict[int, list[tuple[str, str]]] = {}
    for name, value in witness.items():
        if name == UNNAMED_DIMENSION:
            single.append(("dimension", value_text(value)))
        elif name != WEIGHTS:
            for outcome, left, right in _equations(name, sorts.get(name), value):
                if outcome is not None:
                    outcomes.setdefault(outcome, []).append((left, right))
                else:
                    (single if left == name else tables.setdefault(name, [])).append((left, right))
    given = witness.get(WEIGHTS)
    weights = dict(enumerate(given)) if isinstance(given, list) else {}
    return [("", group) for group in (single, *tables.values()) if group] + [
        (f"outcome {outcome + 1}, with probability {weights.get(outcome)}: ", group)
        for outcome, group in sorted(outcomes.items())
    ]


def value_text(value: Any) -> str:
    """JSON without its quotes."""
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {value_text(part)}" for key, part in value.items()) + "}"
    return str(value)


def _equations(name: str, sort: Sort | None, value: Any) -> Iterator[_Equation]:
    rows = value if isinstance(value, list) and all(isinstance(r, dict) for r in value) else None
    match sort:
        case Random() if isinstance(value, list):
            yield from ((outcome, name, value_text(part)) for outcome, part in enumerate(value))
        case Sequence() if isinstance(value, dict):
            for index, entry in value.items():
                yield from _equations(f"{name}[{index}]", sort.of, entry)
        case Function() if rows is not None:
            for row in rows:
                at = value_text(row.get("at"))
                yield None, f"{name}({at})", value_text(row.get("value"))
                if "grad" in row:
                    yield None, f"grad({name}, {at})", value_text(row["grad"])
        case Map() if rows is not None:
            for row in rows:
                arguments = value_text(row.get("at"))[1:-1]
                yield from _equations(f"{name}({arguments})", sort.to, row.get("value"))
        case Law() if rows is not None:
            masses = (f"{value_text(r.get('at'))} with weight {r.get('weight')}" for r in rows)
            yield None, name, "{" + ", ".join(masses) + "}"
        case Set() if isinstance(value, list):
            yield None, name, "{" + value_text(value)[1:-1] + "}"
        case Norm() if isinstance(value, dict):
            weights = f" with weights {value_text(value['weights'])}" if "weights" in value else ""
            yield None, name, f"the {value.get('p')}-norm{weights}"
        case _:
            yield None, name, value_text(value)
