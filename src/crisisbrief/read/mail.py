"""E-mail: one post for each message, without what it quotes or is signed with."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from itertools import takewhile

from crisisbrief.files import utf8
from crisisbrief.read import limits, markup, sheets
from crisisbrief.read.forms import COUNTED
from crisisbrief.read.sheets import Record, Sheet
from crisisbrief.records.posts import Upload

HEADERS = re.compile(rb"(?:From \S+ [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}")
SEPARATOR = re.compile(rb"^From \S+ [^\n]*\d\d:\d\d[^\n]*\n", re.MULTILINE)
SAVED_PAGE = re.compile(rb'(?im)^From: *[<"]?Saved by')  # a browser's single file, MHTML
PREFIX = re.compile(r"(?i)^(?:\s*(?:re|aw|sv|antw|res|r|ynt|fwd?|tr|rv|wg|enc|i|\[ext\w*\])\s*(?::|(?<=\])))+\s*")
FORWARD = re.compile(r"(?i)\W*(?:\[\w+\] *)?(?:fwd?|tr|rv|wg|enc|i) ?:")
FROM, LABEL = r"from|de|von|da|van|kimden|dari|от|من|发件人|差出人", r"[*> ]*[^\W\d][^:：\n]{0,14}[:：]"
RULE = r"(?:-{2,}[^\n-]{0,50}-{2,}|_{8,}|[^\n]{0,30}(?:forwarded|reenviado|transféré|reexpédié)[^\n]{0,20}:)\n+"
EARLIER = re.compile(rf"(?im)^(?:{RULE})?[*> ]*(?:{FROM}) ?[:：].*\n(?:{LABEL}.*(?:\n|\Z)){{2,7}}")
WROTE = r"wrote|escribió|écrit|schrieb|escreveu|scritto|schreef|yazdı|menulis|пишет|كتب"
# As in "On 4 May 2031 at 9:00, Ann wrote:", which may be wrapped. In other languages, a year and an address show it.
ATTRIBUTION = re.compile(
    rf"(?m)^(?:(?:On|El|Le|Am|Em|Il|Op|Pada) (?:.{{1,200}}\n)??.{{0,200}}?\b(?:{WROTE})\b.{{0,80}}"
    rf"|.{{0,80}}\b(?:20\d\d\b.{{0,150}}@|(?:{WROTE}) on .{{0,30}}\d).{{0,80}}):$"
)
GREETING = re.compile(
    r"(?i)\A(?:hi|hello|dear|hola|estimad[oa]s?|bonjour|chère?|hallo|olá|prezad[oa]s?"
    r"|good (?:morning|afternoon|evening))"
    r"(?: [\w.]+){0,3} ?[,:]\n"
)
CLOSING = re.compile(
    r"(?i)(?:(?:many |with )?thanks?(?: you)?(?: and| &|,)? ?)?"
    r"(?:(?:with )?(?:best|kind|warm)?(?: ?regards| wishes)?|(?:yours )?(?:sincerely|faithfully|truly)|cheers|v/r"
    r"|(?:very )?respectfully|(?:un )?saludos?(?: cordial(?:es)?)?|atentamente|(?:muchas )?gracias"
    r"|(?:bien )?cordialement"
    r"|merci|atenciosamente|obrigad[oa]|(?:mit freundlichen|viele|beste) grüßen?|(?:cordiali )?saluti|saygılarımla"
    r"|met vriendelijke groet(?:en)?|salam)[ ,.!]*"
)
FOOTER = re.compile(
    r"(?im)^(?:sent from (?:my|outlook|mail|yahoo)|get outlook for|enviado (?:desde|do) m|envoyé de mon|von meinem)"
    r".{0,40}$|^(?=.{0,100}(?:mail|messag|mensaje|communication)).{0,200}\bconfiden[tc]i[ae]l"
    r"(?=[\s\S]{0,400}(?:recipient|addressee|intended|destinata)).*(?:\n.+)*"
)
SIGNATURE_LINES = 10
LOWER_CASE = re.compile(r"(?<!\S)(?!(?:of|and|for|the|at|de|del|la|et|y|da|do|und|für) )[^\W\dA-Z]{2,}(?![\w@.]\w)")
POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")


def is_mail(data: bytes) -> bool:
    start = HEADERS.match(data[: 1 << 17].lstrip(b"\xef\xbb\xbf\r\n"))
    names = set(re.findall(rb"(?m)^([\w-]+):", start[0].lower())) if start else set()
    return b"from" in names and bool(names & {b"date", b"message-id", b"mime-version", b"subject"})


def _header(message: Message, name: str) -> str:
    parts = [
        (utf8(part), "utf-8") if isinstance(part, bytes) and charset == "unknown-8bit" else (part, charset)
        for part, charset in decode_header(message.get(name, ""))
    ]
    with suppress(LookupError, UnicodeError):
        return " ".join(str(make_header(parts)).split())
    return str(message.get(name, ""))


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(name: str, part: Message, *, forwarded: bool) -> str:
    try:
        text = _content(part).decode(part.get_content_charset("ascii"))
    except (LookupError, ValueError):
        text = utf8(_content(part)).decode(errors="replace")
    if part.get_content_subtype() == "html":
        page = markup.tree(name, text)
        quoted = "" if forwarded else "| //blockquote[@type='cite'] | //*[contains(@class, '_quote')]"
        for aside in page.xpath(f"//*[contains(@class, 'signature') or @id='Signature'] {quoted}"):
            aside.clear(keep_tail=True)
        text = markup.words(page)
    return "\n".join(line if line == "-- " else line.strip() for line in text.splitlines()) + "\n"


def _says_something(line: str) -> bool:
    """A signature has names, titles and numbers, but no sentence and no count."""
    words = len(LOWER_CASE.findall(line)) or line.isupper() * line.count(" ") - 1
    counts = COUNTED.search(line) and re.search(r"\d", line)
    return words > 2 or (words > 0 and line.endswith((".", "!", "?"))) or bool(counts or POSTSCRIPT.match(line))


def _unsigned(text: str, sender: str) -> str:
    """A closing or the sender's name begins a signature, which goes on until something more is said."""
    lines = [line for line in FOOTER.sub("", re.split(r"(?m)^-- $", text)[0]).split("\n") if line]
    names = {sender.lower(), *sender.lower().replace(",", " ").split()} - {""}
    kept, signing = lines[:1], False
    for place, line in enumerate(lines[1:], 1):
        first, _, rest = line.strip("-–— .").partition(",")
        closes = line == "--" or (first and CLOSING.fullmatch(first))
        signs = first.lower() in names or (closes and len(lines) - place <= SIGNATURE_LINES)
        signing = not _says_something(rest) if signs else signing and not _says_something(line)
        kept += [] if signing else [line]
    return "\n".join(kept)


def _own_words(text: str, sender: str, *, forwarded: bool, reply: bool) -> str:
    """What the sender wrote, and what they passed on."""
    if forwarded:
        text = re.sub(r"(?m)^[> ]+", "", text)
    text, *quotations = ATTRIBUTION.split(text)
    text += "".join(takewhile(lambda rest: not reply or rest.lstrip().startswith(">"), quotations))
    text = re.sub(r"(?m)^>(?! ?\d).*\n" if not reply else r"(?m)^>.*\n", "", text)
    own, *earlier = EARLIER.split(text)
    passed_on = earlier[:1] if forwarded else [] if reply else earlier
    parts = [_unsigned(GREETING.sub("", part.lstrip()), sender) for part in (own, *passed_on)]
    return "\n".join(filter(None, parts))


def _parts(part: Message) -> Iterator[Message]:
    """Of alternatives, only the plainest that has words. An attached message stays whole."""
    inner = part.get_payload()
    if part.get_content_maintype() != "multipart" or not isinstance(inner, list):
        yield part
    elif part.get_content_subtype() == "alternative":
        choices = [list(_parts(each)) for each in inner if isinstance(each, Message)]
        yield from next((parts for parts in choices if parts and _content(parts[0]).strip()), [])
    else:
        yield from (leaf for each in inner if isinstance(each, Message) for leaf in _parts(each))


def _read(name: str, message: Message) -> Iterator[Record | Upload]:
    subject, (sender, address) = _header(message, "Subject"), parseaddr(_header(message, "From"))
    forwarded = bool(FORWARD.match(subject))
    reply = not forwarded and bool("In-Reply-To" in message or PREFIX.match(re.sub(r"^\[\w+\]", "", subject)))
    bodies = []
    for part in _parts(message):
        attached = part.get_filename()
        if part.get_content_type() == "message/rfc822":
            yield from (
                found for inner in part.get_payload() if isinstance(inner, Message) for found in _read(name, inner)
            )
        elif part.get_content_type() in ("text/plain", "text/html") and not attached:
            text = _text(name, part, forwarded=forwarded)
            limits.check(name, len(text), limits.LONGEST_MAIL, "characters in a message", "Attach long text as a file")
            bodies.append(_own_words(text, sender, forwarded=forwarded, reply=reply))
        elif attached and not (part.get_content_maintype() == "image" and part.get("Content-ID")):
            yield Upload(f"{name}/{make_header(decode_header(attached))}", _content(part))
    time = _header(message, "Date")
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(time)
        time = moment.isoformat() + "Z" * time.endswith("-0000") if moment.tzinfo or time.endswith("-0000") else time
    # A reply's subject is older than its words, and may say the opposite.
    title = None if reply else PREFIX.sub("", subject)
    yield {"title": title, "text": "\n".join(bodies), "time": time, "author": sender or address}


def open_mail(name: str, data: bytes) -> Iterator[Sheet | Upload]:
    """The messages of an .eml or mbox file, and the files that are attached to them."""
    data = data.lstrip(b"\xef\xbb\xbf\r\n")
    if SAVED_PAGE.search(data, 0, 2000):
        yield Upload(name, _content(next(_parts(message_from_bytes(data)), Message())))
        return
    messages = SEPARATOR.split(data)[1:] if SEPARATOR.match(data) else [data]
    limits.check(name, len(messages), limits.MOST_MAILS, "messages")
    records = []
    for message in messages:
        for found in _read(name, message_from_bytes(message.replace(b"\n>From ", b"\nFrom "), policy=policy.compat32)):
            if isinstance(found, Upload):
                yield found
            else:
                records.append(found)
    yield sheets.of_posts(name, "E-mail", records)
