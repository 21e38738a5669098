import csv
import io
import json
import re
import sys
import zipfile

import docx
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Fact
from crisisbrief.render import FORMATS, format_of, render, show
from crisisbrief.render.markdown import escape

EXPORTS = [name for name in FORMATS if not name.startswith("run")]
READ = ["txt", "md", "docx", "html"]
PRIVATE = ["555-0142", "dana_w88", "j.roe"]
SECTIONS = [
    "Life-safety leads",
    "Key figures",
    "Evacuations, shelters, roads and services",
    "All developments",
    "Vulnerable groups",
    "Gaps",
]


def everything(report, format, **options):
    content = render(report, format, **options)
    if format.endswith("docx"):
        parts = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(parts.read(name) for name in parts.namelist() if name.endswith(("xml", "rels")))
    return content.decode()


def paragraphs(report):
    return docx.Document(io.BytesIO(render(report, "docx"))).paragraphs


def words(report, format):
    text = "\n".join(p.text for p in paragraphs(report)) if format == "docx" else everything(report, format)
    return " ".join(text.replace("\\", "").split())


def rows(report):
    return list(csv.DictReader(io.StringIO(render(report, "csv").decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.b/Report.HTML", "html"), ("x.ics209.docx", "ics209.docx"), ("ics209.md", "ics209.md"), ("v1.2.md", "md")],
)
def test_the_name_picks_the_format(name, format):
    assert format_of(name) == format


def test_an_unknown_ending_lists_the_known_ones():
    with pytest.raises(CrisisbriefError, match=r"report\.pdf.*\.html"):
        format_of("report.pdf")


def test_every_format_has_the_same_sections_in_order(crowded):
    found = {
        "txt": re.findall(r"(.+)\n-{4,}\n", everything(crowded, "txt")),
        "md": re.findall(r"^### (.+)", everything(crowded, "md"), re.MULTILINE),
        "docx": [p.text for p in paragraphs(crowded) if p.style.name == "Heading 2"],
        "html": re.findall(r"<h3>(.+?)</h3>", everything(crowded, "html")),
    }
    assert {format: headings[:6] for format, headings in found.items()} == dict.fromkeys(READ, SECTIONS)


@pytest.mark.parametrize("format", READ)
def test_what_a_reader_must_know_is_said(rich, format):
    text = words(rich, format)
    for expected in (
        "These posts are fictional.",
        "2 model calls failed.",
        "1,634 posts read, 210 merged as copies, 3 skipped (3 without text)",
        "Title inferred",
        "unverified",
        "generated, not a quotation",
        "pinned by a reviewer",
        "4 May 20:00, 28 hours old",  # New York's time, and the age at the period's end
        "up from 2",
        "closed or open",
        "No word on evacuations found among 1,634 posts.",
        "Spanish 12",
        "Reed County",
        "The levee at Cole Creek has failed",
        "--contacts",
        *(f"Family {n} has" for n in range(7)),
    ):
        assert expected in text
    assert "Sharks" not in text
    assert text.index("Monday 5 May 2031") < text.index("Sunday 4 May 2031")


@pytest.mark.parametrize("format", ["txt", "md", "docx"])
def test_the_days_do_not_repeat_the_full_lists(rich, format):
    assert words(rich, format).partition("Full lists")[2].count("Two people on a roof") == 1


@pytest.mark.parametrize("format", [*READ, "csv"])
def test_an_empty_report_says_among_how_many_posts(bare, format):
    assert "No reports of people trapped, missing or in urgent need found among 57 posts." in words(bare, format)


@pytest.mark.parametrize("format", ["txt", "md", "docx"])
def test_every_number_is_in_the_list_of_sources(crowded, format):
    body, _, sources = words(crowded, format).rpartition("Sources")
    cited = {int(n) for found in re.findall(r"\[([\d, ]+)\]", body) for n in found.split(",")}
    listed = dict(re.findall(r"(\d+)[.\]] (\d+ May 2031 .*?id \S+)", sources))
    assert cited == set(map(int, listed)) == set(range(1, len(cited) + 1))
    number = re.search(r"Event8 [a-z ]+\. ?\[(\d+)\]", body)[1]
    assert listed[number] == "4 May 2031 08:00 · News · id event8"
    assert "https://news.example/event8" in sources


def test_word_links_each_number_to_its_source_and_each_source_to_its_post(crowded):
    text = everything(crowded, "docx")
    assert set(re.findall(r'w:anchor="(\w+)"', text)) == set(re.findall(r'bookmarkStart[^>]* w:name="(\w+)"', text))
    links = [link.address for paragraph in paragraphs(crowded) for link in paragraph.hyperlinks]
    assert "https://news.example/event8" in links


@pytest.mark.parametrize("format", EXPORTS)
def test_private_details_are_hidden_unless_asked_for(rich, format):
    assert [detail for detail in PRIVATE if detail in everything(rich, format).replace("\\", "")] == []
    assert "dana_w88" in everything(rich, format, contacts=True).replace("\\", "")


@pytest.mark.parametrize("format", EXPORTS)
def test_the_same_report_gives_the_same_bytes(bare, format):
    assert render(bare, format) == render(bare, format)


def test_json_holds_the_whole_ranking_and_its_ids(rich):
    report = json.loads(render(rich, "json"))
    facts = report["periods"][1]["facts"]
    assert [fact["sources"] for fact in facts] == [["crest"], ["line"], ["rain"], ["doubt"]]
    assert facts[1]["text"] == rich.periods[1].facts[1].text
    assert report["posts"]["roof"]["url"] == "https://twitter.com/i/status/77"


def test_hiding_keeps_the_length_limit(bare):
    fact = Fact(text="word " * 38 + "at 5 @a @b", sources=("jo@example.org", "760-555-0119"), importance=1.0)
    report = replace(
        bare, periods=(replace(bare.periods[0], facts=(replace(fact, text=fact.text[:-10] + "tel 123456"),)),)
    )
    (hidden,) = json.loads(render(report, "json"))["periods"][0]["facts"]
    assert len(hidden["text"]) <= 200
    assert "123456" not in hidden["text"]


def test_csv_has_a_row_for_each_line(rich):
    dead = [row for row in rows(rich) if row["label"] == "Dead"]
    assert [(row["number"], row["time"]) for row in dead] == [
        ("5", "2031-05-05T09:00:00-04:00"),
        ("2", "2031-05-04T09:00:00-04:00"),
    ]
    assert json.loads(dead[0]["sources"]) == list(rich.periods[1].figures[0].sources)


def test_geojson_holds_certain_places_once_with_longitude_first(rich):
    features = json.loads(render(rich, "geojson"))["features"]
    assert [(each["properties"]["place"], each["geometry"]["coordinates"]) for each in features] == [
        (None, [-76.93, 34.9]),
        ("Havelock", [-76.901, 34.879]),
        ("New Bern", [-77.044, 35.108]),
    ]


def test_graphml_adds_up_the_periods(rich):
    graph = nx.parse_graphml(render(rich, "graphml").decode())
    assert graph.edges["g", "r"]["weight"] == 3.25
    assert graph.nodes["g"]["mentions"] == 4
    assert (len(graph.nodes), len(graph.edges)) == (3, 2)


def test_ics209_fills_known_blocks_and_leaves_the_others_blank(crowded):
    form = docx.Document(io.BytesIO(render(crowded, "ics209.docx")))
    cells = [cell for table in form.tables for row in table.rows for cell in row.cells]
    blocks = {cell.text.partition(".")[0]: cell.text.partition("\n")[2] for cell in cells}
    assert {int(number.rstrip("DEFGHIJKLMN")) for number in blocks} == set(range(1, 54))
    assert re.fullmatch(r"5 \[\d+\]\n5 May 09:00 · 15 posts", blocks["31D"])
    assert blocks["31J"].startswith("Sheltered: 800 [")
    assert blocks["31N"].startswith("52,000 [")
    assert [blocks[number] for number in ("16", "17", "18")] == ["North Carolina", "Craven County", "Havelock"]
    assert blocks["28"].startswith("Floods struck")
    assert "More rain" in blocks["35"]
    assert all(each in blocks["33"] for each in ("39 Quay Street", "Dead, Havelock: 3", "(feared): 40"))
    assert all(each in blocks["39"] for each in ("trapped 40", "Event42", "Older adults — Need transport"))
    assert [blocks[number] for number in ("2", "7", "31E", "32", "45")] == [""] * 5


def test_ics209_keeps_responders_out_of_the_public_count(rich):
    hurt = replace(rich.periods[0].figures[0], kind="injured", label="Injured", display="2 firefighters")
    form = words(replace(rich, periods=(replace(rich.periods[0], figures=(hurt,)),)), "ics209.md")
    assert "32. Responder Status Summary - **Injured: 2 firefighters**" in form


def test_a_post_that_gives_two_lines_is_quoted_once(rich):
    dead = rich.periods[0].figures[0]
    both = replace(rich.periods[0], figures=(dead, replace(dead, kind="missing", label="Missing")))
    text = words(replace(rich, periods=(both,)), "txt").partition("Full lists")[2]
    assert text.count(dead.text) == 1
    assert "Missing: 2 — Quoted under “Dead”. [1] 4 May 09:00" in text


def test_colour_is_only_for_a_terminal(rich, capsys, monkeypatch):
    show(rich)
    piped = capsys.readouterr().out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "61")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    show(rich)
    coloured = capsys.readouterr().out
    assert "\x1b" not in piped
    assert "\x1b[1;31m" in coloured
    assert max(map(len, re.sub(r"\x1b\[[\d;]+m", "", coloured).splitlines())) <= 60


@pytest.mark.parametrize("format", EXPORTS)
def test_no_control_or_direction_character_gets_out(hostile, format):
    text = everything(hostile, format, contacts=True).replace("\r\n", "\n").removeprefix("\ufeff")
    assert "مرحبا" in text
    assert re.findall("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", text) == []


@pytest.mark.parametrize("format", ["md", "ics209.md"])
def test_markdown_in_posts_stays_text(hostile, format):
    parsed = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(everything(hostile, format))
    assert set(re.findall(r"<(\w+)", parsed)) <= set(
        "h1 h2 h3 h4 p ul ol li strong br blockquote table thead tbody tr th td".split()
    )
    assert "[link](javascript:hit()) **bold** `code` | &amp;lt;" in parsed
    assert parsed.count("<h1>") == 1


def test_no_cell_is_a_formula(hostile):
    cells = [cell for row in rows(hostile) for name, cell in row.items() if name != "longitude"]
    assert any(cell.startswith("'=HYPERLINK") for cell in cells)
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


def test_hostile_text_leaves_the_data_formats_readable(hostile):
    assert json.loads(render(hostile, "json", contacts=True))["title"] == hostile.title
    assert len(nx.parse_graphml(render(hostile, "graphml").decode())) == 3
    assert "<script>" in paragraphs(hostile)[0].text
    assert (
        "javascript"
        not in zipfile.ZipFile(io.BytesIO(render(hostile, "docx"))).read("word/_rels/document.xml.rels").decode()
    )


@given(st.text(st.sampled_from("a1 .)#*_-+=`[]()<>&;!|~\\:/@$\n"), max_size=20))
def test_escaped_markdown_reads_back_as_written(text):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(f"- {escape(text)}")
    parts = [child for token in tokens for child in token.children or ()]
    assert {part.type for part in parts} <= {"text"}
    assert "".join(part.content for part in parts).split() == text.split()
