"""Stand-ins for ids that name a person: a phone number, an e-mail address, a profile's link or a sender's name."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from crisisbrief.records import Post
from crisisbrief.render.contacts import LINK, hide_link
from crisisbrief.render.organisations import is_organisation
from crisisbrief.render.phones import USUAL, digits, look_up

PERSONAL = re.compile(
    r"@|\bdid:|(?i:\bchat.(?:with|con|com|mit|avec|met)(?![a-z]))|\+\d(?:\W{0,2}\d){7}|(?<![^\W_])(?<!\d\W)"
    r"(?:\(?[2-9]\d\d\W{1,2}\d{3}\W\d{4}|0[1-9]\d{1,3}[ \-]\d{3,4}[ \-]?\d{3,4}|[6-9]\d{4} \d{5})(?![^\W_])"
)
DIGITS = re.compile(r"(?<![^\W_])(?!20[0-3]\d[01]\d[0-3]\d)\d{10,13}(?![^\W_])")  # but no date
MAY_NAME = re.compile(rf"{PERSONAL.pattern}|{DIGITS.pattern}|/")
TOKEN = re.compile(r"[^\W_]+")


def stand_in(id: str) -> str:
    """The same in every report and on every machine."""
    return f"hidden-{blake2b(id.encode(errors='replace'), digest_size=6).hexdigest()}"


def _is_phone(number: str) -> bool:
    """Times and early tweets have ten digits too, and start with 1."""
    if number.startswith("0"):
        return number[1] != "0" or bool(look_up(number))
    return number[0] != "1" if len(number) == USUAL else look_up(number) == "valid"


def _names_a_person(id: str) -> bool:
    links = re.findall(LINK, id)
    return bool(PERSONAL.search(id) or any(hide_link(x) != x for x in links) or any(map(_is_phone, DIGITS.findall(id))))


def _phrases(id: str, shortest: int) -> set[str]:
    tokens = TOKEN.findall(id.lower())
    return {"".join(tokens[at : at + size]) for size in range(shortest, 5) for at in range(len(tokens) - size + 1)}


class StandIns:
    """What to cite in place of each id, judged by the id and by the posts at hand."""

    def __init__(self, posts: Iterable[Post], also: Iterable[str] = ()) -> None:
        authors = {post.id: post.author or "" for post in posts}
        private = {name: "".join(TOKEN.findall(name.lower())) for name in set(authors.values())}
        private = {name: joined for name, joined in private.items() if len(joined) > 2 and not is_organisation(name)}
        anyones = set(private.values())
        named = {
            id
            for id, author in authors.items()
            if private.get(author) in _phrases(id, 1)
            or (len(digits(author)) > 6 and digits(author) in digits(id))
            or not anyones.isdisjoint(_phrases(id, 2))
        }
        self._chosen = {*named, *also}
        # Where ids are made from names, those of posts that are not at hand may be too.
        self._cleared = authors.keys() if named else None

    def _one(self, id: str) -> str:
        unseen = self._cleared is not None and id not in self._cleared
        return stand_in(id) if unseen or id in self._chosen or _names_a_person(id) else id

    def __call__(self, ids: tuple[str, ...]) -> tuple[str, ...]:
        if self._cleared is None and self._chosen.isdisjoint(ids) and not MAY_NAME.search("\n\n\n".join(ids)):
            return ids
        return tuple(map(self._one, ids))
