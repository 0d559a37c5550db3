"""What every page has: its head, a key to the verdicts, an index and a filter."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files

from lemmacheck.reports.html.markup import Content, Markup, badge, tag

_STYLES = ("page.css", "drawings.css", "paper.css")


def whole_page(
    title: str,
    summary: Content,
    *,
    heading: Content = None,
    counts: Mapping[str, int],
    meanings: Mapping[str, str],
    index: Mapping[str, str],
    sections: Content,
    kind: str,
) -> str:
    """`meanings` has the verdicts in their order, and `index` a name for each anchor."""
    present = {verdict: counts[verdict] for verdict in meanings if counts.get(verdict)}
    key = [
        [tag("dt", badge(name), f" {n}"), tag("dd", meanings[name])] for name, n in present.items()
    ]
    masthead = [
        tag("p", "lemmacheck", class_="brand"),
        tag("h1", heading or title),
        summary,
        bar({name: n for name, n in present.items() if name != "aside"}),
        tag("dl", key, class_="key"),
    ]
    links = tag("nav", [tag("a", name, href=f"#{place}") for place, name in index.items()])
    script = _asset("page.js")
    body = [
        tag("header", masthead, class_="masthead"),
        tag("div", links, _filter(present), class_="toolbar"),
        tag("main", sections),
        tag("script", script),
    ]
    head = [_metadata(script), tag("title", title), tag("style", map(_asset, _STYLES))]
    page = tag("html", tag("head", head), tag("body", body, class_=kind), lang="en")
    return f"<!doctype html>\n{page}\n"


def bar(counts: Mapping[str, int]) -> Markup:
    shares = [tag("span", class_=name, style=f"flex:{n}") for name, n in counts.items() if n]
    return tag("div", shares, class_="bar", aria_hidden="true")


def _filter(present: Mapping[str, int]) -> Content:
    buttons = [
        tag("button", badge(name), data_filter=name, aria_pressed="false") for name in present
    ]
    everything = tag(
        "button", tag("span", "all", class_="badge"), data_filter="", aria_pressed="true"
    )
    return tag("div", "Show ", everything, buttons, class_="filter") if len(present) > 1 else None


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _metadata(script: str) -> Markup:
    """The policy lets the browser run our one script, and fetch nothing at all."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return Markup(
        '<meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    )
