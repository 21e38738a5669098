"""Kinds of post that read like reports of the disaster, and so fool the trained models, but state nothing to act on."""

import polars as pl

KINDS = {
    "rumour": r"\b(?:rumou?r(?:s|ed)?|unconfirmed|supposedly|apparently|hearsay|word is|(?:i|i['’]?m|we) (?:just )?"
    r"(?:heard?|hearing|think|guess|believe|bet|wonder)|someone said|if (?:this|that|it)(?:['’]s| is) true|anyone know)\b",
    "question": r"^[^.!]*\?[^.!\d]*$",
    "caption": r"\([^)]{0,50}(?:\bphoto|\bimages\b|/ ?(?:ap|afp|reuters)\b)[^)]*\)|\bphoto(?:graph)? (?:by|credit|courtesy)\b|"
    r"\b(?:in this (?:file |aerial )?photo|file photo)\b",
    "bot": r"\b(?:stop and go|stopped|slow) traffic\b|\bdelay of \d+ min|\btemp(?:erature)?:? ?\d.{0,40}\b(?:hum(?:idity)?|bar)\b:? ?\d",
    "advertisement": r"\d% off\b|\b(?:promo|discount|coupon) code\b|\b(?:buy|shop) now\b|\bfree shipping\b",
    "joke": r"\b(?:lol|lmf?ao|rofl|ha(?:ha)+|jk)\b",
}
CORRECTION = r"\b(?:false|untrue|not true|hoax|debunk)"  # the denial of a rumour is worth telling


def is_noise(text: pl.Expr) -> pl.Expr:
    lower = text.str.to_lowercase()
    return lower.str.contains("|".join(KINDS.values())) & ~lower.str.contains(CORRECTION)
