import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from markupsafe import Markup
from msgspec.structs import replace
from playwright.sync_api import expect

from crisisbrief.records import Fact, Place
from crisisbrief.render import render
from crisisbrief.render.page import Frame, page
from crisisbrief.render.page.basemap import HEIGHT, WIDTH, View

WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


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


@pytest.mark.parametrize(("width", "theme"), [(1366, "light"), (320, "dark")])
def test_the_page_meets_wcag_aa_without_scrolling_sideways(visit, rich, crowded, width, theme):
    overview = replace(crowded.overview, developments=crowded.overview.developments[:3])
    tab = visit(replace(rich, overview=overview), viewport={"width": width, "height": 768}, color_scheme=theme)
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
    expect(tab.locator("#leads-all")).to_be_hidden()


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


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("4100", ["4,100"]),
        ("4.100 cafe", ["4,100", "Café"]),
        ('o\'neil "safe"', ["O’Neil", "safe"]),
        ("4 100", ["4,100"]),
    ],
)
def test_search_ignores_quotes_and_digit_grouping_and_highlights(visit, bare, query, marked):
    texts = ("Mayor O’Neil says 4,100 are “safe” at the Café", "Another line")
    facts = tuple(Fact(text=text, sources=("a",), importance=1) for text in texts)
    tab = visit(replace(bare, periods=(replace(bare.periods[0], facts=facts),)))
    tab.get_by_role("searchbox").fill(query)
    assert shown(tab) == [texts[0]]
    assert tab.locator("mark").all_inner_texts() == marked
    tab.get_by_role("button", name="Clear").click()
    expect(tab.locator("mark")).to_have_count(0)


def test_a_click_on_a_place_shows_the_lines_counted(visit, crowded):
    tab = visit(crowded)
    for name, lines in (("Havelock", 21), ("New Bern", 21), ("Springfield", 1)):
        item = tab.locator(".places li", has_text=name)
        assert item.locator("small").inner_text() == str(lines)
        (item.get_by_role("link") if lines == 1 else tab.locator(".map .name", has_text=name)).click()
        assert len(shown(tab)) == lines


def test_the_first_page_prints_on_one_sheet(visit, crowded):
    tab = visit(crowded)
    tab.evaluate("document.querySelectorAll('.period, #days, .rail, .cited, footer').forEach(each => each.remove())")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) == 1


def test_the_most_named_and_most_urgent_places_are_labelled_however_crowded_or_far(rich):
    draw = random.Random(1)
    near = [
        Place(name=f"Village number {n}", lat=27.7 + draw.random() / 50, lon=85.3 + draw.random() / 50)
        for n in range(30)
    ]
    facts = [
        Fact(text=f"Line {n} of {place.name}", sources=("a",), importance=1, places=(place,))
        for rank, place in enumerate([*near, Place(name="Pokhara", lat=28.2, lon=84)])
        for n in range(3 if rank < 5 else 2)
    ]
    places = Place(name="Far Camp", lat=19.1, lon=72.9), Place(name="Dana", lat=27.6, lon=85.2)
    lead = replace(rich.periods[0].leads[0], places=places, names=("Dana Roe",), sources=("a",))
    html = page(replace(rich, periods=(replace(rich.periods[0], facts=tuple(facts), leads=(lead,)),)))
    labels = re.findall(r'<g class="name".*?>([^<>]+)</text>', html, re.DOTALL)
    assert {"Far Camp (beyond)", *(place.name for place in near[:5])} <= set(labels)
    assert "Dana" not in labels


def test_a_plot_writes_out_its_values_and_a_rival_its_quotation(visit, rich):
    tab = visit(rich)
    expect(tab.locator("#figures-all .values")).to_have_text("2 (4 May) → 5 (5 May)")
    expect(tab.locator("#figures-all .under .quote")).to_have_text("Nine dead, a caller says")


def test_the_page_reads_without_javascript(visit, rich):
    tab = visit(rich, java_script_enabled=False)
    expect(tab.get_by_role("search")).to_be_hidden()
    tab.locator(".earlier > summary").last.click()
    tab.locator("#new-0 .cite a").click()
    expect(tab.locator(".cited li:target")).to_contain_text("The levee at Cole Creek has failed")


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
    inside.get_by_role("link", name="What stands", exact=True).click()
    expect(inside.get_by_role("searchbox")).to_be_visible()
    expect(inside.locator("#statuses-all")).to_be_in_viewport()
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

    def controls(entry):
        seen.append(entry)
        return Markup("<button>Pin</button>")

    html = page(rich, period=0, frame=Frame(controls=controls, top=Markup("<nav>Desk</nav>")))
    first = rich.periods[0]
    assert seen == [*first.leads, *first.facts, *first.figures, *first.statuses]
    assert html.count("<button>Pin</button>") == 4
    assert "<nav>Desk</nav>" in html
    assert "555-0142" not in html
    assert "The river crested" not in html


def test_an_application_gets_the_first_pages_entries_too(crowded):
    seen = []
    html = page(crowded, period=-1, frame=Frame(controls=lambda entry: seen.append(entry) or Markup()))
    assert seen[0] is crowded.overview.summary[0]
    assert (
        re.findall(r'<section data-section="(\w+)"', html)
        == "summary figures leads statuses developments groups".split()
    )
    assert "https://news.example/event8" in html
