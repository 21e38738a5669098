"""Keep what strangers wrote inert."""

import re

# Characters that move a cursor, reorder the text around them, or may not stand in XML.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]")
WEB_LINK = re.compile(r"https?://[^\s<>\"\\]+", re.IGNORECASE)


def plain(text: str) -> str:
    """The text on one line, without control or direction characters."""
    return text if text.isprintable() else CONTROLS.sub(" ", INVISIBLE.sub("", text))


def web_link(url: str | None) -> str | None:
    """The address if it is safe to offer as a link."""
    return url if url and url.isprintable() and WEB_LINK.fullmatch(url) else None
