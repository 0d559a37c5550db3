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
    fills = "boxes => boxes.map(box => getComputedStyle(box).fill)"
    assert len(set(visit(audit).locator(".box").evaluate_all(fills))) == 4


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
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_hostile_text_is_shown_and_not_run(visit, hostile):
    page = visit(hostile)
    page.locator("#findings details").evaluate("fold => fold.open = true")
    assert "<script>alert(1)</script>" in page.locator(".finding").inner_text()
    assert page.locator("img").count() == 0


def in_sight(locator):
    return locator.is_visible() and 0 <= locator.bounding_box()["y"] < 800


def back_to(page, position):
    page.go_back()
    page.wait_for_timeout(100)
    assert page.evaluate("scrollY") == pytest.approx(position, abs=2)


@pytest.mark.parametrize("link", [".graph a[href$='step-7']", "#findings .links a"])
def test_back_returns_to_where_a_link_was_followed(visit, audit, link):
    page = visit(audit)
    page.locator("#findings summary").first.click()
    page.locator(link).scroll_into_view_if_needed()
    position = page.evaluate("scrollY")
    page.locator(link).click()
    assert page.evaluate("scrollY") > position + 100
    back_to(page, position)
    assert in_sight(page.locator(link))


def test_the_filter_lists_the_parts_of_an_audit_with_one_verdict(visit, audit):
    page = visit(audit)
    page.locator("[data-filter=refuted]").click()
    names = page.locator("summary:visible .id").all_inner_texts()
    assert names == ["lemma-1", "step-sign", "lemma-2"]
    page.go_back()
    assert page.locator("#findings").is_visible()


def test_the_filter_leaves_a_documents_displays_with_one_verdict(visit, document):
    page = visit(document)
    page.locator("[data-filter=undecided]").click()
    assert page.locator(".mark:visible").all_inner_texts() == ["?"]
    assert "Words" not in page.locator(".text").inner_text()
    page.get_by_role("link", name="Alarms").click()
    assert page.locator(".mark:visible").count() == 7
    page.go_back()
    assert page.locator(".mark:visible").count() == 1


@pytest.mark.parametrize("width", [1200, 360])
def test_an_alarm_leads_to_its_line_and_on_to_its_premises_and_back(visit, document, width):
    page = visit(document, width)
    page.locator(".finding.suspect").get_by_text("Show in the paper").click()
    mark, card, lit = (page.locator(name) for name in (".mark.suspect", ".card:visible", ".lit"))
    assert in_sight(mark)
    assert mark.bounding_box()["y"] < card.bounding_box()["y"] or card.bounding_box()["x"] > 600
    assert card.locator(".repair .changed").all_text_contents() in (["4"], ["c"])
    assert lit.text_content() == "a2+b2≤c" and not in_sight(lit)
    position = page.evaluate("scrollY")
    card.locator(".premises a").click()
    assert in_sight(lit) and card.is_visible()
    back_to(page, position)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_choosing_a_mark_lights_up_what_it_follows_from_and_moves_nothing(visit, document):
    page = visit(document)
    mark = page.locator(".mark.proved").nth(1)
    mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    position = page.evaluate("scrollY")
    mark.click()
    assert page.evaluate("scrollY") == position
    assert page.locator(".lit").count() == 2 and page.locator(".row.lit .tag").inner_text() == "(1)"
    assert "Expand the square." in page.locator(".card:visible").inner_text()
    page.keyboard.press("Escape")
    assert page.locator(".card:visible, .lit").count() == 0


def test_print_is_the_short_form(visit, document, audit):
    page = visit(document)
    page.emulate_media(media="print")
    assert page.locator(".finding:visible").count() == 2 and page.locator(".theorems").is_visible()
    assert not page.locator(".text").is_visible()
    page = visit(audit)
    assert page.pdf().count(b"/Type /Page\n") in (1, 2)
    assert page.locator("details[open]").count() == 0
