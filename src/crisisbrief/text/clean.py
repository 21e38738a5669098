"""From a post as written to the words worth quoting, a column at a time."""

import polars as pl

ENTITIES = {
    "amp": "&",
    "lt": "<",
    "gt": ">",
    "quot": '"',
    "#39": "'",
    "#039": "'",
    "apos": "'",
    "nbsp": " ",
    "deg": "°",
}
# Exports escape for HTML, sometimes twice, or with backslashes. The first that matches wins.
ESCAPES = {f"{start}{name};": sign for start in ("&amp;", "&") for name, sign in ENTITIES.items()}
ESCAPES |= {"\\'": "'", '\\"': '"', "\\": " "}
LINK = r"(?:https?:/+|pic\.twitter\.com/)\S*"
# Control, direction and format characters (but the non-joiner that Persian spells with), and pictures.
NOT_WORDS = r"[[\p{Cc}\p{Cf}\p{Co}\p{So}\p{Emoji_Modifier}\x{FE0F}\x{20E3}]--[°\x{200C}]]"
# Ruled lines, and what is left of an emoji whose five hex digits were read as four.
DEBRIS = r"[~=*_]{3,}|-{4,}|[\x{1F00}-\x{1FFF}][0-9A-F]"
# What a text-message desk such as Ushahidi's adds to a message: its category, id, stamp, position and language labels.
BOOKKEEPING = (
    r"(?:--\s*)?Category: *(?:--)?\d[a-z]?\. [^\n]*|IDUshahidi:\s*\d*|Time: ?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
    r"|(?:type|latitude|longitude):\t[^\n]*|(?:--\s*)?(?:english|creole|comments): *\t"
)
# Some feeds drop the @. A name is then told from a word such as "FALSE:" by a capital, digit or underscore inside it.
BARE_REPOST = r"(?:[A-Za-z]\w*(?:[a-z][A-Z]|[A-Z][a-z]|[\d_])\w*: )?RT [A-Za-z]\w+(?::|(?: RT [A-Za-z]\w+)+:?)"
PREAMBLE = rf"^(?:[\s.\"“]*(?:#?(?:RT|MT|rt)\b:? ?@\w+ ?:?|@\w+:|{BARE_REPOST}))+\s*|^\.?(?:@\w+ +){{2,}}"
CREDIT = r"(?: (?:via|v/|cc:?|h/t)(?: @\w+)+| h(?:t|tt|ttps?:?/?)…?)\.?$"
CUT_OFF = r"(?:…|\.\.\.)[\s.\"”]*(?:(?:https?:/+|pic\.twitter\.com/)\S*\s*)*$"
SHORTEST_CUT = 90  # characters; in a shorter post, three dots are a manner of speech
# Feed services fill a tweet with "Headline: opening words" and a link, and some archives then lose the dots.
FEED_TWEET = r"^.{20,}: .{20,}\w\.? (?:https?://\S+ ?)+$"
FULL_TWEET = (134, 142)
# Others lose the link as well, or the dots of a repost that the "RT @name:" pushed over the limit.
BARE_FEED_TWEET = r"^[^:@]{25,}: \p{Lu}[^#@]{20,}$"
ROOM_BESIDE_LINK = (107, 116)
LAST_WORD = r" (?:[\p{L}--h]|h[\p{L}--t])\p{L}*$"  # but not the stump of a link
FULL_REPOST = (139, 140)
DANGLING = r"\b(?:a|an|the|and|of|with|as|than|their)\.?$"
ITEM_LENGTH = 200  # CrisisFACTS cuts items here without a mark


def is_cut(post: pl.Expr) -> pl.Expr:
    """Whether the platform cut the post short."""
    length = post.str.len_chars()
    marked = post.str.contains(f"{CUT_OFF}|{DANGLING}") & (length >= SHORTEST_CUT)
    marked |= length.is_between(*FULL_TWEET) & post.str.contains(FEED_TWEET)
    full = length.is_between(*ROOM_BESIDE_LINK) & post.str.contains(BARE_FEED_TWEET)
    full |= length.is_between(*FULL_REPOST) & post.str.starts_with("RT @")
    marked |= full & post.str.contains(LAST_WORD)
    return marked | ((length == ITEM_LENGTH) & post.str.contains(r"[\w, ]$") & ~post.str.contains(r"(?:/|#|@)\S*$"))


def clean(post: pl.Expr) -> pl.Expr:
    """The post without links, repost marks, pictures or control characters."""
    return (
        post.str.replace_many(ESCAPES, leftmost=True)
        .str.replace_all(f"{LINK}|{NOT_WORDS}|{DEBRIS}|{BOOKKEEPING}", " ")
        .str.replace_all(r"\s{2,}|[\s--[ ]]", " ")
        .str.strip_chars_start()
        .str.replace(PREAMBLE, "")
        .str.strip_chars_end()
        .str.replace(CREDIT, "")
        .str.replace(r"[ #:|/\-–—]+\.?$| \.$", "")
    )


def mark_cut(text: pl.Expr) -> pl.Expr:
    """Drop what may be half a word, and a number that may have lost its unit, and mark the cut."""
    whole_words = text.str.replace(r"(?:…|\s*\.)[\s.\"”]*$", "").str.replace(r"\S*[\p{L}\p{N}#@]$", "")
    return whole_words.str.replace(r"(?:[\s,;:(\-–—]+[$€£]?\d[\d,.]*\d?)*[\s,;:(\-–—]*$", "") + " …"


def wording(text: pl.Expr) -> pl.Expr:
    """What two copies share: the words and question marks, without case, punctuation or handles."""
    return text.str.to_lowercase().str.replace_all(r"(?:\B@\w+|[^\w?])+", " ").str.strip_chars()
