"""The words in HTML."""

import html
from typing import Any

import polars as pl

from crisisbrief.files import utf8
from crisisbrief.read import limits

BLOCK_TAG = r"(?i)<(?:br|/p|/div|/li|/tr|/h\d|/blockquote)\b[^<>]*>"
TAG = r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>"
MARKDOWN = {
    r"(?m)^(?:#+ +([^\n]*?)|\*\*([^*\n]*?):?\*\*):? *\n+(?:[-*] )?": "${1}${2}: ",
    r":?</h\d>\s*": ": ",
    r"!?\[([^\]\n]*)\]\([^)\n]*\)|\*\*": "${1}",
}
BLOCKS = ("br", "p", "div", "li", "tr", "hr", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6")


def without_markup(markup: pl.Expr) -> pl.Expr:
    """For a column of short fragments."""

    def unescape(texts: pl.Series) -> pl.Series:
        return pl.Series([text and html.unescape(text) for text in texts.to_list()], dtype=pl.String)

    plain = markup.str.replace_all(BLOCK_TAG, "\n").str.replace_all(TAG, "")
    return plain.map_batches(unescape, pl.String).str.strip_chars()


def without_markdown(text: pl.Expr) -> pl.Expr:
    """A heading, also one in HTML, goes on into its section's first sentence."""
    for mark, plain in MARKDOWN.items():
        text = text.str.replace_all(mark, plain)
    return text


def tree(name: str, page: bytes | str) -> Any:
    from lxml import etree
    from lxml import html as parser

    limits.check(name, len(page), limits.LARGEST_PAGE, "bytes of HTML")
    content = page.encode(errors="replace") if isinstance(page, str) else utf8(page)
    found = etree.fromstring(content, parser.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))
    return parser.Element("html") if found is None else found


def words(element: Any) -> str:
    """An element's text, in the lines that a browser would show. This changes the element."""
    for inner in element.iter():
        inner.text, inner.tail = ((part or "").replace("\n", " ") for part in (inner.text, inner.tail))
        if inner.tag in ("style", "script", "title"):
            inner.text = ""
        elif inner.tag in ("td", "th"):
            inner.tail = f" {inner.tail}"
        elif inner.tag in BLOCKS:
            inner.tail = f"\n{inner.tail}"
            inner.text = f"\n{inner.text}" if inner.tag in ("div", "table", "blockquote") else inner.text
    return "\n".join(" ".join(line.split()) for line in "".join(element.itertext()).split("\n")).strip()
