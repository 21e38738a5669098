import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from markupsafe import Markup
from playwright.sync_api import expect, sync_playwright

from crisisbrief.render import render
from crisisbrief.render.page import Frame, page
from crisisbrief.render.page.basemap import HEIGHT, WIDTH, View

WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, tmp_path):
    """Open a report's page. The test fails if the page logs an error or asks for anything."""
    complaints, tabs = [], []

    def open_page(report, format="html", **options):
        path = tmp_path / "report.html"
        path.write_bytes(render(report, format))
        tabs.append(tab := browser.new_page(**options))
        tab.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        tab.goto(path.as_uri())
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert complaints == []


def shown(tab):
    return tab.locator(".lines > .line > .said .quote:visible").all_inner_texts()


@pytest.mark.parametrize("width", [1366, 320])
def test_the_page_meets_wcag_aa_without_scrolling_sideways(visit, rich, width):
    tab = visit(rich, viewport={"width": width, "height": 768})
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    results = Axe().run(tab, options=WCAG_AA)
    assert results.violations_count == 0, results.generate_report()
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_a_line_opens_its_sources_by_keyboard(visit, rich):
    tab = visit(rich)
    sources = tab.locator(".figures .sources").first
    sources.locator("summary").press("Enter")
    expect(sources.locator("li:visible")).to_have_count(11)
    expect(sources).to_contain_text("5 more posts")


def test_a_post_cited_twice_opens_in_both_lines(visit, rich):
    tab = visit(rich)
    tab.get_by_role("combobox", name="Day").select_option(label="Sunday 4 May 2031")
    tab.locator("#leads-0 summary").click()
    expect(tab.locator("#leads-0 .sources li")).to_contain_text("Two people on a roof")
    expect(tab.locator("#leads-1")).to_be_hidden()


def test_search_and_filters(visit, rich):
    tab = visit(rich)
    everything = shown(tab)
    for query, found in (
        ("family 6", "Family 6 has no drinking water"),
        ("LEVEE", "The levee at Cole Creek has failed"),
    ):
        tab.get_by_role("searchbox").fill(query)
        assert found in shown(tab)
        assert "More rain is due" not in shown(tab)
    tab.get_by_role("button", name="Clear").click()
    assert shown(tab) == everything
    tab.get_by_role("combobox", name="Source").select_option(label="News")
    assert shown(tab) == ["The flood has killed five"]
    tab.get_by_role("combobox", name="Group").select_option(label="Older adults")
    expect(tab.get_by_role("status")).to_contain_text("No line of this report matches")
    tab.get_by_role("combobox", name="Source").select_option(label="Facebook")
    assert shown(tab) == ["Oak Manor needs buses, write to [email]"]


def test_the_page_reads_without_javascript(visit, rich):
    tab = visit(rich, java_script_enabled=False)
    expect(tab.get_by_role("search")).to_be_hidden()
    tab.locator(".earlier > summary").click()
    tab.locator("#new-0 summary").click()
    expect(tab.locator("#new-0 .sources li")).to_be_visible()


def test_paper_shows_folded_lines(visit, rich):
    tab = visit(rich)
    assert "Family 6 has no drinking water" not in shown(tab)
    tab.emulate_media(media="print")
    assert "Family 6 has no drinking water" in shown(tab)


def test_markup_in_posts_stays_text(visit, hostile):
    tab = visit(hostile, bypass_csp=True)  # escaping must hold without the policy's help
    assert tab.evaluate("[window.hit, document.scripts.length, document.images.length]") == [None, 1, 0]
    assert tab.locator("a:not([href^='#'])").count() == 0
    expect(tab.locator("h1")).to_contain_text("<script>window.hit=1</script>")


def test_the_notebook_frame_is_isolated_and_works(visit, rich):
    tab = visit(rich, "notebook")
    inside = tab.frame_locator("iframe")
    inside.get_by_role("link", name="Shelters").first.click()
    expect(inside.get_by_role("searchbox")).to_be_visible()
    expect(inside.locator("#statuses-1")).to_be_in_viewport()
    assert tab.evaluate("document.querySelector('iframe').contentDocument") is None


def test_the_map_shows_only_certain_places(rich):
    drawn = re.search(r'<svg class="map".*?</svg>', page(rich), re.DOTALL)[0]
    assert "New Bern" in drawn
    assert "Springfield" not in drawn
    assert 'class="land"' in drawn


def test_the_scale_bar_agrees_with_a_known_distance():
    paris, orleans = (48.857, 2.352), (47.903, 1.909)  # 111 km apart
    view = View([paris, orleans])
    (x1, y1), (x2, y2), (length, label) = view.project(*paris), view.project(*orleans), view.scale_bar()
    assert abs(complex(x1 - x2, y1 - y2)) / length * float(label.split()[0]) == pytest.approx(111, abs=1.5)


def test_a_map_may_span_the_date_line():
    fiji = [(-16.8, 179.3), (-16.9, -179.9)]
    view = View(fiji)
    assert all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in (view.project(*point) for point in fiji))
    assert view.wide < 3
    assert view.layers()["land"]


def test_an_application_gets_each_entry_as_the_report_holds_it(rich):
    seen = []

    def controls(entry, period):
        seen.append((entry, period))
        return Markup("<button>Pin</button>")

    html = page(rich, period=0, frame=Frame(controls=controls, top=Markup("<nav>Desk</nav>")))
    first = rich.periods[0]
    assert seen == [(entry, 0) for entry in (*first.leads, *first.facts, *first.figures, *first.statuses)]
    assert html.count("<button>Pin</button>") == 4
    assert "<nav>Desk</nav>" in html
    assert "555-0142" not in html
    assert "The river crested" not in html
