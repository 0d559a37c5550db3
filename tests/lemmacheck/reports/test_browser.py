"""The page in Chromium, found on PATH. Run by `make test-browser`."""

import shutil

import pytest

from lemmacheck import to_html

pytestmark = pytest.mark.browser
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report offline, and afterwards holds that it fetched, logged and alerted nothing."""
    events = []
    context = browser.new_context(offline=True)
    path = tmp_path / "report.html"

    def visit(report, width=1200):
        path.write_text(to_html(report), encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for name in ("console", "pageerror", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert events == []


def test_a_square_in_the_graph_opens_its_step(visit, audit):
    page = visit(audit)
    step = page.get_by_text("What lemma-1/step-7 says.")
    assert not step.is_visible()
    page.locator(".graph a[href$='step-7']").click()
    assert step.is_visible()
    assert 0 <= step.bounding_box()["y"] < 800


def test_pointing_at_a_statement_picks_out_its_arrows(visit, audit):
    page = visit(audit)
    page.locator(".node[data-node$='lemma-2']").hover()
    assert page.locator(".edge.lit").count() == 1


def test_each_verdict_has_its_own_colour_in_the_graph(visit, audit):
    strokes = "boxes => boxes.map(box => getComputedStyle(box).stroke)"
    assert len(set(visit(audit).locator(".box").evaluate_all(strokes))) == 4


def test_mathematics_is_laid_out_by_the_browser(visit, claims):
    power = visit(claims).locator("msup").first
    base, exponent = (power.locator("> *").nth(i).bounding_box() for i in (0, 1))
    assert exponent["x"] > base["x"]
    assert exponent["y"] + exponent["height"] < base["y"] + base["height"]


@pytest.mark.parametrize("name", ["claims", "audit"])
def test_nothing_overflows_a_phone(visit, request, name):
    report = request.getfixturevalue(name)
    report[0].statement = " + ".join(["sqrt(1 + x + x^2 + x^3 + x^4 + x^5 + x^6 + x^7)"] * 4) + ">0"
    report[1].witness = {"x": "1" * 300}
    page = visit(report, width=360)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_hostile_text_is_shown_and_not_run(visit, hostile):
    page = visit(hostile)
    assert "<script>alert(1)</script>" in page.locator(".finding").inner_text()
    assert page.locator("img").count() == 0
