"""A saved web page: its article, without menus, adverts or comments."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from crisisbrief.errors import UnreadableError
from crisisbrief.read import chats, markup, prose
from crisisbrief.read.prose import Block
from crisisbrief.read.sheets import Sheet

with warnings.catch_warnings(action="ignore"):  # it looks for a proxy library, which only its downloads use
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

AROUND = "//nav | //aside | //footer | //body/header[not(.//h1)] | //*[@role='navigation' or @role='banner']"
AROUND += " | //div[contains(@class, 'cookie') or contains(@id, 'cookie')][not(.//h1)]"
PUBLISHED = (
    "//meta[@property='article:published_time' or @itemprop='datePublished']/@content",
    "//meta[re:test(@name, '^(dc\\.|dcterms\\.)?(date|issued|pub(lish)?-?date)$', 'i')]/@content",
    "//*[self::article or self::main]//time/@datetime",
    "//time/@datetime",
)
LINKED_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
BYLINES = "//time | //*[contains(@class, 'byline') or contains(@class, 'date') or contains(@class, 'meta')]"
FEWEST_WORDS = 6


def _published(page: Any) -> str | None:
    stated = [page.xpath(path, namespaces={"re": "http://exslt.org/regular-expressions"}) for path in PUBLISHED]
    stated.insert(1, LINKED_DATA.findall(" ".join(page.xpath("//script[@type='application/ld+json']/text()"))))
    return next((str(time) for found in stated for time in found if re.match(r"\d{4}-\d\d-\d\d", time)), None)


def _blocks(element: Any) -> Iterator[Block]:
    """From the tree that trafilatura makes."""
    for child in element:
        if child.tag == "table":
            rows = [[" ".join("".join(cell.itertext()).split()) for cell in row] for row in child.iter("row")]
            yield from map(Block, prose.tabulated(rows))
        elif child.tag in ("list", "div"):
            yield from (Block(child.text or ""), *_blocks(child))
        else:
            level = int(child.get("rend", "h2")[-1]) if child.tag == "head" else None
            yield Block("".join(child.itertext()), level=level)
        yield Block(child.tail or "")


def open_page(name: str, data: bytes) -> Sheet:
    page = markup.tree(name, data)
    if chat := chats.of_page(name, page):
        return chat
    for aside in page.xpath(AROUND):
        aside.clear(keep_tail=True)
    shared = {"time": _published(page), "url": next(map(str, page.xpath(ADDRESS)), None)}
    headline = " ".join("".join(page.xpath("(//h1)[1]//text()")).split())
    bylines = [Block(" ".join(" ".join(each.itertext()).split())) for each in page.xpath(BYLINES)[:5]]
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    options = Extractor(output_format="python", comments=False)
    options.min_extracted_size = 1  # or for a short notice it takes all the page's words, menus too
    article: Any = bare_extraction(page, options=options)
    blocks = [block for block in _blocks(article.body) if block.text.strip()] if article else []
    if sum(len(block.text.split()) for block in blocks) < FEWEST_WORDS:
        raise UnreadableError(
            f"{name} is a web page with no article. Save it from a browser once it has loaded, or print it as a PDF."
        )
    if headline and all(headline != " ".join(block.text.split()) for block in blocks):
        blocks.insert(0, Block(headline, level=1))
    return prose.to_sheet(name, "Web page", blocks, margins=bylines, shared=shared)
