"""The details that a small entailment model overlooks: numbers, names, negation, status and doubt."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from crisisbrief import data
from crisisbrief.abstract.terms import TAG, Term, spelled_out, terms
from crisisbrief.tagging.places.names import is_ordinary
from crisisbrief.text import sentences, words

Terms = Sequence[Term]


def _forms(text: str) -> frozenset[str]:
    return frozenset(term.form for term in terms(text))


FILLERS, LINKS, NEGATIONS = (_forms(data.table("check")["stems"][name]) for name in ("fillers", "links", "negations"))
UNITS = [_forms(names) for names in data.table("check")["units"]]
VAGUE_AMOUNT = re.compile(r"\b(?:dozens|scores|hundreds|thousands|millions|billions?)\b", re.IGNORECASE)
LOSS = re.compile(r"\b(?:outages?|blackouts?|out|los[et]|loss|lifted|lack\w*)\b", re.IGNORECASE)  # negative by sense
STATUSES = data.table("check")["statuses"]
RUMOUR = re.compile(
    r"\b(?:rumou?r|hoax|fake\b|false\b|untrue|not true|debunk|myth\b|unconfirmed|unverified|den(?:y|ie[sd])\b|"
    r"this is (?:only |just )?a (?:drill|test|exercise))",
    re.IGNORECASE,
)
HEDGES = data.words("check")["hedges"]
FORESEEN = HEDGES | data.words("check")["foreseen"]


def _phrases(text: Terms) -> list[list[Term]]:
    """The runs between marks and conjunctions, without filler words."""
    runs = groupby(text, lambda term: term.form != "" and term.form not in LINKS)
    return [[term for term in run if term.form not in FILLERS] for inside, run in runs if inside]


def _numbers(text: Terms) -> Iterator[tuple[str, dict[str, float]]]:
    """Each number, with the words around it, weighted by their nearness."""
    for phrase in _phrases([term for term in text if term.written != ":"]):
        for at, term in enumerate(phrase):
            if term.is_number:
                around: dict[str, float] = {}
                for side, weight in ((phrase[:at][::-1], 0.6), (phrase[at + 1 :], 1.0)):
                    for distance, word in enumerate(takewhile(lambda word: not word.is_number, side), 1):
                        around[word.form] = max(weight / distance, around.get(word.form, 0))
                yield term.form, around


def _wrong_number(claim: Terms, post: Terms) -> bool:
    """Whether a number is not in the post, counts something else there, or stands in the place of another."""
    stated = list(_numbers(post))
    pronouns = [one for one, of in pairwise(claim) if one.written.lower() == "one" and of.form == "of"]
    for value, around in _numbers([term for term in claim if term not in pronouns]):
        fits = [
            (sum(min(around[word], near[word]) for word in around if word in near), other) for other, near in stated
        ]
        own = [fit for fit, other in fits if other == value]
        if not own or max(fits)[0] > max(own) + 0.15:
            return True
        units = [unit for unit in UNITS if any(around.get(word) == 1 for word in unit)]
        if units and not any(units[0] & near.keys() for other, near in stated if other == value):
            return True
    return False


def _is_name(text: Terms, at: int) -> bool:
    word = text[at].written
    opens = at == 0 or text[at - 1].written in (":", ".", "!", "?")
    if not word[0].isupper() or text[at].is_number or text[at].form in FILLERS | LINKS:
        return False
    return not (opens and is_ordinary(word)) or (at + 1 < len(text) and _is_name(text, at + 1))


def _wrong_name(claim: Terms, post: Terms, tags: str) -> bool:
    """Whether a name is not in the post, or the post has only another name with the same last word."""
    forms = [term.form for term in post]
    joined = {first.written.lower() + second.written.lower() for first, second in pairwise(post)}
    names = [at for at in range(len(claim)) if _is_name(claim, at)]
    for at in names:
        written = claim[at].written.lower()
        if claim[at].form not in forms and written not in joined and not (len(written) > 2 and written in tags):
            return True
    for first, second in ((claim[a], claim[b]) for a, b in pairwise(names) if b == a + 1):
        places = [at for at, form in enumerate(forms) if form == second.form]
        if places and all(_follows_another(post, at, first.form) for at in places):
            return (first.written + second.written).lower() not in tags
    return False


def _follows_another(post: Terms, at: int, expected: str) -> bool:
    """ "Carolina" follows another name than "North" in "South Carolina", but not in "North and South Carolina"."""
    run = takewhile(lambda term: term.written[0].isupper() or term.form in ("", "and", "or"), reversed(post[:at]))
    return at > 0 and _is_name(post, at - 1) and expected not in [term.form for term in run]


def _polarity(text: Terms) -> tuple[set[str], set[str]]:
    """The words that are only denied, and those that are only affirmed."""
    denied: set[str] = set()
    affirmed: set[str] = set()
    for phrase in _phrases(text):
        forms = [term.form for term in phrase]
        for at, form in enumerate(forms):
            (denied if NEGATIONS.intersection(forms[max(0, at - 2) : at]) else affirmed).add(form)
    return denied - affirmed - NEGATIONS, affirmed - denied - NEGATIONS


def _wrong_negation(claim: Terms, post: Terms, tells_of_loss: bool) -> bool:
    claim_says, post_says = ({term.form for term in text} & NEGATIONS for text in (claim, post))
    if claim_says and not post_says:
        return not (tells_of_loss and claim_says == {"without"})
    (claim_denies, claim_affirms), (post_denies, post_affirms) = _polarity(claim), _polarity(post)
    return bool(claim_denies & post_affirms and not claim_denies & post_denies) or bool(
        post_denies & claim_affirms and not claim_says
    )


def _wrong_status(claim: str, post: str) -> bool:
    stated = " ".join([post, spelled_out(post), *(term.form for term in terms(post))])
    return any(
        re.search(rf"(?i)\b(?:{status})", claim) and not re.search(rf"(?i)\b(?:{status}|{others})", stated)
        for status, others in STATUSES.items()
    )


def closest_sentence(claim: str, post: str) -> str:
    """The post's sentence that shares most words with the claim."""
    wanted = _forms(claim) - FILLERS
    return max(sentences(post), key=lambda sentence: len(_forms(sentence) & wanted))


def _drops_doubt(claim: str, post: str) -> bool:
    """Whether the claim states as fact what the post asks, calls a rumour, or only expects."""
    sentence, said = closest_sentence(claim, post), _forms(claim)
    if (RUMOUR.search(post) and not RUMOUR.search(claim)) or (sentence.endswith("?") and not claim.endswith("?")):
        return True
    phrase = max(_phrases(terms(sentence)), key=lambda phrase: sum(term.form in said for term in phrase), default=[])
    hedged = any(term.written.lower() in HEDGES and term.written != "May" for term in phrase)
    return hedged and FORESEEN.isdisjoint(words(claim))


def mismatch(claim: str, post: str) -> str | None:
    """Why the post cannot support the claim, if a detail shows it."""
    said, stated = terms(claim), terms(post)
    if _wrong_number(said, stated) or any(vague.lower() not in post.lower() for vague in VAGUE_AMOUNT.findall(claim)):
        return "with an unsupported number"
    if _wrong_name(said, stated, " ".join(TAG.findall(post.lower()))):
        return "with an unsupported name"
    if _wrong_negation(said, stated, bool(LOSS.search(post))):
        return "with a negation added or lost"
    if _wrong_status(claim, post):
        return "with an unsupported status"
    return "more certain than the source" if _drops_doubt(claim, post) else None
