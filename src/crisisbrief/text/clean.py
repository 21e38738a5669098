"""From a post as written to the words worth quoting, a column at a time."""

import polars as pl

ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&apos;": "'", "&nbsp;": " "}
LINK = r"(?:https?:/+|pic\.twitter\.com/)\S*"
# Control, direction and format characters (but the non-joiner that Persian spells with), and pictures.
NOT_WORDS = r"[[\p{Cc}\p{Cf}\p{Co}\p{So}\p{Emoji_Modifier}\x{FE0F}\x{20E3}]--[°\x{200C}]]"
PREAMBLE = r"^(?:[\s.\"“]*(?:#?(?:RT|MT|rt)\b:? ?@\w+ ?:?|@\w+:))+\s*|^\.?(?:@\w+ +){2,}"
CREDIT = r"(?: (?:via|v/|cc:?|h/t)(?: @\w+)+| h(?:t|tt|ttps?:?/?)…)\.?$"
CUT_OFF = r"(?:…|\.\.\.)[\s.\"”]*(?:(?:https?:/+|pic\.twitter\.com/)\S*\s*)*$"
SHORTEST_CUT = 90  # characters; in a shorter post, three dots are a manner of speech
# Feed services fill a tweet with "Headline: opening words" and a link, and some archives then lose the dots.
FEED_TWEET = r"^.{20,}: .{20,}\w\.? (?:https?://\S+ ?)+$"
FULL_TWEET = (134, 142)
DANGLING = r"\b(?:a|an|the|and|of|with|as|than|their)\.?$"
ITEM_LENGTH = 200  # CrisisFACTS cuts items here without a mark


def is_cut(post: pl.Expr) -> pl.Expr:
    """Whether the platform cut the post short."""
    length = post.str.len_chars()
    marked = post.str.contains(f"{CUT_OFF}|{DANGLING}") & (length >= SHORTEST_CUT)
    marked |= length.is_between(*FULL_TWEET) & post.str.contains(FEED_TWEET)
    return marked | ((length == ITEM_LENGTH) & post.str.contains(r"[\w, ]$") & ~post.str.contains(r"(?:/|#|@)\S*$"))


def clean(post: pl.Expr) -> pl.Expr:
    """The post without links, repost marks, pictures or control characters."""
    return (
        post.str.replace_many(ENTITIES)
        .str.replace_all(f"{LINK}|{NOT_WORDS}", " ")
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
