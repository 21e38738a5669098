"""Start, change and stop following a source."""

import unicodedata
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from crisisbrief.api.uploads import check_columns
from crisisbrief.desk.errors import ConflictError
from crisisbrief.desk.records import Source, Subscription, now
from crisisbrief.desk.sources import bluesky, mastodon
from crisisbrief.desk.sources.fetch import named_addresses, web_address
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import Columns

SOONEST, LATEST = 5, 86_400  # seconds between polls
FORMER = 5  # earlier choices of columns that are remembered
NO_LOGIN: dict[str, Any] = {"token": "", "handle": "", "password": ""}


def _checked_search(wanted: Subscription) -> Subscription:
    query = unicodedata.normalize("NFC", wanted.query.strip()).replace("\N{FULLWIDTH NUMBER SIGN}", "#")
    if not query:
        raise CrisisbriefError("Say what to search for, such as #KestrelFire.")
    if wanted.kind == "mastodon":
        if not (wanted.token or mastodon.HASHTAG.fullmatch(query)):
            raise CrisisbriefError(
                "Mastodon finds no words without an access token. Give one, or search for one #hashtag."
            )
        return replace(wanted, address=wanted.address or mastodon.SERVER, query=query, handle="", password="")
    handle, password = wanted.handle.strip().removeprefix("@"), wanted.password.strip()
    if bool(handle) != bool(password):
        raise CrisisbriefError("A login needs both your handle and an app password.")
    address = wanted.address or bluesky.SERVER
    if password and address.rstrip("/") == bluesky.SERVER:  # which takes no logins
        address = bluesky.LOGIN_SERVER
    return replace(wanted, address=address, query=query, handle=handle, password=password)


def _checked(wanted: Subscription) -> tuple[Subscription, list[str]]:
    """The subscription in full, and the private addresses that the user names with it."""
    check_columns(wanted)
    if not SOONEST <= wanted.every <= LATEST:
        raise CrisisbriefError(f"A source is polled every {SOONEST} to {LATEST:,} seconds, not {wanted.every:,}.")
    wanted = replace(wanted, address=wanted.address.strip(), token=wanted.token.strip())
    if not (wanted.token.isascii() and wanted.token.isprintable()):
        raise CrisisbriefError("The access token holds characters that a token cannot. Copy it again.")
    if wanted.kind == "folder":
        path = Path(wanted.address).expanduser()
        if not (path.is_absolute() and path.is_dir()):
            raise CrisisbriefError(f"{wanted.address!r} is not a folder on the desk's machine. Give its full path.")
        return replace(wanted, address=str(path), query="", **NO_LOGIN), []
    wanted = replace(wanted, query="", handle="", password="") if wanted.kind == "feed" else _checked_search(wanted)
    url = web_address(wanted.address)
    trusted = named_addresses(url)
    if wanted.password and url.scheme != "https" and not trusted:
        raise CrisisbriefError("A password is not sent over the internet unencrypted. Start the address with https://.")
    return replace(wanted, address=str(url)), trusted


def _named(source: Subscription) -> tuple[str, str, str]:
    """Every Bluesky server searches the same posts, and a login changes the server."""
    return source.kind, "" if source.kind == "bluesky" else source.address, source.query


def _restart(store: Store, source: Source, how: Columns, **values: Any) -> None:
    """Read it again from the start. A poll in hand comes to nothing."""
    was = {"columns": source.columns, "day_first": source.day_first}
    is_new = was != (chosen := {"columns": how.columns, "day_first": how.day_first})
    former = [*map(asdict, source.former), *[was] * is_new][-FORMER:]
    fresh = {"former": former, "bookmark": {}, "changes": source.changes + 1, "due": source.held or now()}
    store.update("sources", source.id, **fresh | chosen | values)


def follow(store: Store, incident: int, wanted: Subscription) -> int:
    """To follow a source again resumes it if it was stopped, and replaces its login."""
    wanted, trusted = _checked(wanted)
    with store.erasing():  # a password may be written over
        store.incident(incident)
        same = (each for each in store.sources(incident, stopped=True) if _named(each) == _named(wanted))
        if (source := next(same, None)) is None:
            return store.insert("sources", incident=incident, created=now(), trusted=trusted, **asdict(wanted))
        if not (source.stopped or wanted.token or wanted.password):
            raise ConflictError("The incident already has that source.")
        how = wanted if wanted.columns or wanted.day_first is not None else source
        given = {name: getattr(wanted, name) for name in ("address", "every", *NO_LOGIN)}
        _restart(store, source, how, trusted=trusted, session=[], stopped=False, problem=None, **given)
        if source.stopped:
            store.update("sources", source.id, created=now(), worked=None)
        return source.id


def set_columns(store: Store, incident: int, id: int, how: Columns) -> None:
    check_columns(how)
    with store.transaction():
        if (source := store.source(incident, id)).stopped:
            raise ConflictError("That source has been stopped. Follow it again first.")
        _restart(store, source, how)


def stop(store: Store, incident: int, id: int) -> None:
    """Its login is erased. Its posts stay, and it stays listed so that they can be removed."""
    with store.erasing():
        store.update("sources", store.source(incident, id).id, stopped=True, session=[], bookmark={}, **NO_LOGIN)
