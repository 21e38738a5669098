"""PDF, Word and web pages, made by other libraries than those that read them."""

import io
from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import docx
import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Upload, limits, read

STORM = (
    "The storm crossed the south coast on Tuesday night, and the Civil Protection Office in Port Alder and the "
    "Ministry of Health report that 46 people have died."
)
YEAR = "So far this year, 771 deaths have been recorded."
TABLE = [("District", "Deaths", "Missing"), ("Millford", "12", "3"), ("Cedar Flat", "34", "1")]
ROWS = ["District: Millford. Deaths: 12. Missing: 3.", "District: Cedar Flat. Deaths: 34. Missing: 1."]


class Paged(FPDF):
    def header(self):
        self.set_font("helvetica", size=9)
        self.cell(text="Relief Agency | Hurricane Odile", new_x="LMARGIN")
        self.ln(25)

    def footer(self):
        self.set_y(-15)
        self.cell(text=f"Page {self.page_no()} of 2")


def pdf(*pages, saved=datetime(2031, 3, 20, tzinfo=UTC)):
    """A paragraph that begins with # is a heading."""
    document = Paged()
    document.set_creation_date(saved)
    for page in pages:
        document.add_page()
        for block in page:
            heading = block[0] == "#"
            document.set_font("helvetica", "B" * heading, 14 if heading else 11)
            if isinstance(block, str):
                document.multi_cell(0, 5.5, block.lstrip("#"), align="L")
            else:
                with document.table(block):
                    pass
            document.ln(5)
    return bytes(document.output())


def word(*pages):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Relief Agency | Hurricane Odile"
    for number, page in enumerate(pages):
        if number:
            document.add_page_break()
        for block in page:
            if isinstance(block, list):
                table = document.add_table(0, 3)
                for row in block:
                    for cell, text in zip(table.add_row().cells, row, strict=True):
                        cell.text = text
            else:
                document.add_paragraph(block.lstrip("#"), "Heading 1" if block[0] == "#" else None)
    document.save(file := io.BytesIO())
    return file.getvalue()


PAGES = (["#Situation Report 3", "14 March 2031", STORM, TABLE], ["#Cholera", YEAR])


@pytest.mark.parametrize("make", [pdf, word])
def test_a_report_is_dated_cited_by_page_and_keeps_each_count_with_its_cause(load, make):
    reading = load(make(*PAGES), "folder/sitrep")
    assert reading.posts["text"].to_list() == [
        *("Situation Report 3", "14 March 2031", STORM, *ROWS),
        *("Cholera", f"Cholera: {YEAR}"),
    ]
    assert reading.posts["id"].gather([2, -1]).to_list() == ["sitrep p.1 ¶3", "sitrep p.2 ¶2"]
    assert (reading.posts["time"].dt.date().unique().to_list(), reading.notices) == ([date(2031, 3, 14)], ())


@pytest.mark.parametrize(
    ("top", "day", "told"),
    [
        (["Start date: 2 March 2031", "Published: 14-03-2031", "End date: 31 May 2031"], 14, False),
        (["Informe de situación", "14 de marzo de 2031"], 14, False),
        (["Covers 1 March 2031 to 14 March 2031"], 14, False),
        (["Date: 03/12/2031"], 12, True),
        (["The last flood here was on 2 May 2019, when the bridge fell."], 20, True),
    ],
)
def test_a_document_s_date_is_its_own_or_else_its_origin_is_told(load, top, day, told):
    reading = load(pdf([*top, STORM]))
    assert (reading.posts["time"][0].date(), bool(reading.notices)) == (date(2031, 3, day), told)


def test_scanned_pages_are_named(load):
    assert "no text on page 2" in load(pdf(PAGES[0], [], PAGES[1])).notices[0]
    with pytest.raises(CrisisbriefError, match=r"scan\.pdf has no text.*OCR"):
        load(pdf([], []), "scan.pdf")


@pytest.mark.parametrize(
    ("limit", "make"), [("MOST_PAGES", pdf), ("LONGEST_DOCUMENT", pdf), ("LONGEST_DOCUMENT", word)]
)
def test_a_document_past_a_limit_is_refused(load, monkeypatch, limit, make):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(CrisisbriefError, match="over the limit of 1 "):
        load(make(*PAGES))


PAGE = f"""<!DOCTYPE html><html><head><link rel="canonical" href="https://example.org/odile">
<meta property="article:published_time" content="2031-03-14T20:05:00+02:00"><script>track("9 dead")</script></head>
<body><nav><a href="/">Home</a></nav><article><h1>Odile strikes</h1><p>{STORM}</p><p>Mill Bridge is <b>closed</b>.</p>
<table>{"".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in TABLE)}</table><h2>Cholera</h2><p>{YEAR}</p>
</article><aside><p>Elsewhere: a quake has killed 900 people in another country.</p></aside><footer>Cookies</footer>
</body></html>"""
SINGLE_FILE = (
    'From: <Saved by Blink>\nSubject: Odile\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n'
    f"--b\nContent-Type: text/html\n\n{PAGE}\n--b--\n"
)


@pytest.mark.parametrize("content", [PAGE, SINGLE_FILE], ids=["html", "mhtml"])
def test_a_web_page_gives_only_its_article(load, content):
    posts = load(content).posts
    texts = ["Odile strikes", STORM, "Mill Bridge is closed.", *ROWS, "Cholera", f"Cholera: {YEAR}"]
    assert posts["text"].to_list() == texts
    assert set(posts.select("time", "url").rows()) == {
        (datetime(2031, 3, 14, 18, 5, tzinfo=UTC), "https://example.org/odile")
    }


def test_a_page_is_dated_by_its_byline_and_has_a_limit(load, monkeypatch):
    page = f'<html><body><h1>Odile</h1><p class="byline">By Ann Lee, 14 March 2031</p><p>{STORM}</p></body></html>'
    assert load(page).posts["time"][0].date() == date(2031, 3, 14)
    monkeypatch.setattr(limits, "LARGEST_PAGE", 100)
    with pytest.raises(CrisisbriefError, match="100 bytes of HTML"):
        load(page)


SENTENCE = st.lists(
    st.sampled_from("the Mill 120 homes of Alder were flooded and 3,000".split()), min_size=5, max_size=60
)


@settings(max_examples=15)
@given(st.lists(SENTENCE.map(lambda words: f"We saw {' '.join(words)} today."), min_size=1, max_size=4))
def test_any_paragraphs_come_back_whole_from_a_pdf(paragraphs):
    posts = read(Upload("a", pdf(paragraphs, ["The end."])), zone=ZoneInfo("UTC")).posts
    assert posts["text"].to_list() == [*paragraphs, "The end."]


WHOLE = [pdf(*PAGES), word(*PAGES), PAGE.encode(), SINGLE_FILE.encode()]


@settings(max_examples=40)
@given(st.integers(0, len(WHOLE) - 1), st.integers(0, 40_000), st.integers(0, 9), st.binary(max_size=4))
def test_damage_gives_posts_or_a_message(which, place, cut, noise):
    data = WHOLE[which]
    place %= len(data)
    with suppress(CrisisbriefError):
        posts = read(Upload("a", data[:place] + noise + data[place + cut :]), zone=ZoneInfo("UTC")).posts
        assert posts["id"].n_unique() == posts["text"].count() == len(posts) > 0
