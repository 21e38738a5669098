"""Kinds of post that read like reports of the disaster, and so fool the trained models, but state nothing to act on."""

import polars as pl

KINDS = {
    "rumour": (
        r"\b(?:rumou?r(?:s|ed)?|unconfirmed|supposedly|apparently|hearsay|word is|someone said|anyone know)\b",
        r"\b(?:i|i['’]?m|we) (?:just )?(?:heard?|hearing|think|guess|believe|bet|wonder)\b",
        r"\bif (?:this|that|it)(?:['’]s| is) true\b",
    ),
    "question": (r"^[^.!]*\?[^.!\d]*$", r"\?\?"),
    "caption": (
        r"\([^)]{0,50}(?:\bphoto|\bimages\b|/ ?(?:ap|afp|reuters)\b)[^)]*\)",
        r"\([\p{L}. ]{5,30} / [\p{L}. \-]{3,50}\)",
        r"\bphoto(?:graph)? (?:by|credit|courtesy)\b|\b(?:in this (?:aerial )?|file )photo\b",
    ),
    "appeal": (
        r"^\D*\b(?:please (?:donate|support|consider|give)|(?:give|donate) (?:now|today))\b\D*$",
        r"^\D*\b(?:thank you|pray(?:ers)? for)\b\D*$",
    ),
    "cut before its figure": (r"^[^\d:.]*\b(?:number|toll|total)\b[^\d:.]* …$",),
}
CORRECTION = r"\b(?:false|untrue|not true|hoax|debunk)"  # the denial of a rumour is worth telling
TRAFFIC = r"#\w*traffic\b|\b(?:stop and go|stopped|slow) traffic\b|\bdelay of \d+ min"
CAUSE = r"fire|smoke|flood|water|storm|hurricane|tornado|quake|slide|explosion|evacu|debris|trees? down"


def is_noise(text: pl.Expr) -> pl.Expr:
    lower = text.str.to_lowercase()
    listed = lower.str.contains("|".join(pattern for kind in KINDS.values() for pattern in kind))
    everyday_traffic = lower.str.contains(TRAFFIC) & ~lower.str.contains(CAUSE)
    return (listed & ~lower.str.contains(CORRECTION)) | everyday_traffic
