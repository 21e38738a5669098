"""When each source is polled, and what is noted of it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from crisisbrief.desk.errors import MissingError, StorageError
from crisisbrief.desk.intake import Intake
from crisisbrief.desk.records import Source, Subscription, now
from crisisbrief.desk.sources import folder, social
from crisisbrief.desk.sources.feed import Feed
from crisisbrief.desk.sources.fetch import Fetcher, named_addresses, web_address
from crisisbrief.desk.sources.paging import Read, Step
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read.layouts import check_columns

log = logging.getLogger(__name__)

SOONEST, LATEST = 5, 86_400  # seconds between polls
TICK = 1  # seconds between looks at what is due


def checked(wanted: Subscription) -> tuple[Subscription, list[str]]:
    """The subscription in full, and the private addresses that the user names with it."""
    check_columns(wanted.columns)
    if not SOONEST <= wanted.every <= LATEST:
        raise CrisisbriefError(f"A source is polled every {SOONEST} to {LATEST:,} seconds, not {wanted.every:,}.")
    address, query, token = wanted.address.strip(), wanted.query.strip(), wanted.token.strip()
    if not (token.isascii() and token.isprintable()):
        raise CrisisbriefError("The access token holds characters that a token cannot. Copy it again.")
    if wanted.kind == "folder":
        path = Path(address).expanduser()
        if not (path.is_absolute() and path.is_dir()):
            raise CrisisbriefError(f"{address!r} is not a folder on the desk's machine. Give its full path.")
        return replace(wanted, address=str(path), query="", token=""), []
    network = social.NETWORKS.get(wanted.kind)
    if network and not query:
        raise CrisisbriefError("Say what to search for, such as #KestrelFire.")
    if wanted.kind == "mastodon" and not (token or social.HASHTAG.fullmatch(query)):
        raise CrisisbriefError("Mastodon finds no words without an access token. Give one, or search for one #hashtag.")
    url = web_address(address or (network.server if network else ""))
    return replace(wanted, address=str(url), query=query if network else "", token=token), named_addresses(url)


def _steps(source: Source, fetcher: Fetcher | None, read: Read) -> Iterator[Step]:
    if fetcher is None:
        return folder.steps(Path(source.address), read, source.bookmark)
    if source.kind == "feed":
        return Feed(fetcher, read, source.bookmark).steps()
    return social.steps(source, fetcher, read)


def poll(intake: Intake, source: Source) -> None:
    """Fetch what is new, and note how it went. What came before a failure is kept."""
    fetcher = None if source.kind == "folder" else Fetcher(web_address(source.address), source.trusted, source.token)
    bookmark, problem = source.bookmark, None
    try:
        for step in _steps(source, fetcher, partial(intake.read, how=source, allow_empty=True)):
            intake.add_page(source, *step)
            bookmark = step.bookmark or bookmark
    except (CrisisbriefError, OSError) as error:
        problem = str(error)
    except Exception as error:
        log.exception("Source %d could not be polled.", source.id)
        problem = f"An unexpected {type(error).__name__}. The desk's terminal has the details."
    behind = fetcher and not problem and bookmark.get("gaps")
    held = fetcher and fetcher.held
    due = max(now() + timedelta(seconds=SOONEST if behind else source.every), held or now())
    intake.store.update(
        "sources", source.id, problem=problem, due=due, held=held, worked=source.worked if problem else now()
    )


class Poller:
    """Polls each source that is due in a thread of its own, so that a slow server holds up no other."""

    def __init__(self, store: Store, run: Callable[[Source], None]) -> None:
        self.store, self._run = store, run
        self._busy: dict[int, threading.Thread] = {}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="poller", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopped.wait(TICK):
            self._busy = {id: thread for id, thread in self._busy.items() if thread.is_alive()}
            with suppress(StorageError):  # the sources then show as overdue
                for source in self.store.sources():
                    if source.id not in self._busy and (source.due or source.created) <= now():
                        self._busy[source.id] = threading.Thread(target=self._poll, args=[source], daemon=True)
                        self._busy[source.id].start()

    def _poll(self, source: Source) -> None:
        try:
            self._run(source)
        except MissingError:
            pass  # it was removed meanwhile
        except StorageError as error:  # the time of the next poll could not be noted, so wait for it here
            log.error("%s", error)
            self._stopped.wait(source.every)
