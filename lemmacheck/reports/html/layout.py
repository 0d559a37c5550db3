"""A layered drawing of a directed graph, after Sugiyama.

Each node stands in a column to the right of all that it uses. An edge that skips columns gets a
place of its own in each, so that it never runs behind a node. Sweeps then put every place near
the mean of its neighbours, which removes most crossings.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

Edge = tuple[str, str]  # from what is used to what uses it
Place = tuple[str, int]  # a node and a column: its own, or one that its edges pass through

_SWEEPS = 8
_GAP = 12.0


@dataclass
class Layout:
    column: dict[str, int]
    middle: dict[Place, float]  # the height of each place's centre
    routes: dict[Edge, list[Place]]
    height: float


def lay_out(heights: Mapping[str, float], edges: Sequence[Edge]) -> Layout:
    """Place nodes of these heights. An edge that closes a cycle with earlier ones is left out."""
    edges = _without_cycles(edges)
    column = _columns(list(heights), edges)
    routes = {
        (a, b): [*((a, i) for i in range(column[a], column[b])), (b, column[b])] for a, b in edges
    }
    size = {place: 0.0 for route in routes.values() for place in route}
    size |= {(node, column[node]): height for node, height in heights.items()}
    middle = _arrange(size, [pair for route in routes.values() for pair in pairwise(route)])
    top = min(middle[place] - size[place] / 2 for place in size)
    bottom = max(middle[place] + size[place] / 2 for place in size)
    return Layout(column, {place: y - top for place, y in middle.items()}, routes, bottom - top)


def _without_cycles(edges: Sequence[Edge]) -> list[Edge]:
    """Steps form no cycle, but two statements may each use a step of the other."""
    kept = []
    reach = {node: {node} for edge in edges for node in edge}
    for used, user in edges:
        if used not in reach[user]:
            kept.append((used, user))
            for reached in reach.values():
                if used in reached:
                    reached |= reach[user]
    return kept


def _columns(nodes: list[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Columns by the longest path; then a node moves right if that shortens its edges."""
    uses, users = defaultdict(list), defaultdict(list)
    for used, user in edges:
        uses[user].append(used)
        users[used].append(user)
    column: dict[str, int] = {}
    for node in TopologicalSorter({node: uses[node] for node in nodes}).static_order():
        column[node] = 1 + max((column[used] for used in uses[node]), default=-1)
    for node in reversed(column):
        if len(users[node]) > len(uses[node]):
            column[node] = min(column[user] for user in users[node]) - 1
    return column


def _arrange(size: dict[Place, float], links: list[tuple[Place, Place]]) -> dict[Place, float]:
    neighbours: dict[Place, list[Place]] = defaultdict(list)
    for left, right in dict.fromkeys(links):
        neighbours[left].append(right)
        neighbours[right].append(left)
    columns = [[p for p in size if p[1] == i] for i in sorted({place[1] for place in size})]
    middle: dict[Place, float] = {}
    for places in columns:
        middle |= _pack(dict.fromkeys(places, 0.0), size)
    for sweep in range(_SWEEPS):
        for places in columns[:: -1 if sweep % 2 else 1]:
            wish = {p: fmean(middle[q] for q in neighbours[p] or [p]) for p in places}
            middle |= _pack(wish, size)
    return middle


def _pack(wish: dict[Place, float], size: dict[Place, float]) -> dict[Place, float]:
    """The heights nearest to those wished for at which no two places overlap.

    Less each place's offset in a tight stack, they must not decrease: an isotonic regression,
    solved by pooling adjacent violators.
    """
    order = sorted(wish, key=lambda place: wish[place])
    offset = {order[0]: 0.0}
    for above, below in pairwise(order):
        offset[below] = offset[above] + (size[above] + size[below]) / 2 + _GAP

    def level(pool: list[Place]) -> float:
        return fmean(wish[place] - offset[place] for place in pool)

    pools: list[list[Place]] = []
    for place in order:
        pools.append([place])
        while len(pools) > 1 and level(pools[-2]) > level(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    levels = [(pool, level(pool)) for pool in pools]
    return {place: height + offset[place] for pool, height in levels for place in pool}
