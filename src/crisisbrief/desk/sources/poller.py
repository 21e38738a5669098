"""When each source is polled, and what is noted of it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from crisisbrief.desk.errors import MissingError, StorageError
from crisisbrief.desk.intake import Intake
from crisisbrief.desk.records import Source, now
from crisisbrief.desk.sources import bluesky, folder, mastodon
from crisisbrief.desk.sources.feed import Feed
from crisisbrief.desk.sources.fetch import Fetcher, web_address
from crisisbrief.desk.sources.paging import Read, Step
from crisisbrief.desk.sources.subscriptions import SOONEST
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import Columns, Preview, Reading, Upload

log = logging.getLogger(__name__)

TICK = 1  # seconds between looks at what is due
AFTER_A_REFUSED_LOGIN = 3600  # seconds


def _fetcher(source: Source) -> Fetcher | None:
    if source.kind == "folder":
        return None
    fetcher = Fetcher(web_address(source.address), source.trusted, source.token)
    fetcher.session = source.session
    return fetcher


def _steps(source: Source, fetcher: Fetcher | None, read: Read) -> Iterator[Step]:
    if fetcher is None:
        return folder.steps(Path(source.address), read, source.bookmark)
    if source.kind == "feed":
        return Feed(fetcher, read, source.bookmark).steps()
    return (mastodon.steps if source.kind == "mastodon" else bluesky.steps)(source, fetcher, read)


def preview(intake: Intake, source: Source, how: Columns) -> list[tuple[str, list[Preview]]]:
    """How a feed, or some of a folder's files, would be read."""
    try:
        if fetcher := _fetcher(source):
            fetcher.held = source.held
            uploads = [Upload(fetcher.named.host, fetcher.get(fetcher.named).body)]
        else:
            uploads = folder.samples(Path(source.address), source.bookmark)
    except (CrisisbriefError, OSError) as error:
        return [(source.name, [Preview(source.name, problem=str(error))])]
    return [(each.name, intake.preview(each, how, followed=True)) for each in uploads]


def poll(intake: Intake, source: Source) -> None:
    """Fetch what is new, and note how it went. What came before a failure is kept."""
    fetcher, bookmark, problem, wait = _fetcher(source), source.bookmark, None, source.every
    misread: list[Reading] = []

    def read(upload: Upload) -> Reading:
        """Once its columns have been changed, what the former ones made of the same bytes has to go."""
        reading = intake.read(upload, source, followed=True)
        for how in source.former:
            with suppress(CrisisbriefError):
                misread.append(intake.read(upload, how, followed=True))
        return reading

    try:
        for step in _steps(source, fetcher, read):
            intake.add_page(source, *step, misread)
            misread.clear()
            bookmark = step.bookmark or bookmark
        wait = SOONEST if fetcher and bookmark.get("gaps") else wait
    except bluesky.LoginError as error:
        problem, wait = str(error), max(wait, AFTER_A_REFUSED_LOGIN)
    except (CrisisbriefError, OSError) as error:
        problem = str(error)
    except Exception as error:
        log.exception("Source %d could not be polled.", source.id)
        problem = f"An unexpected {type(error).__name__}. The desk's terminal has the details."
    held, session = (fetcher.held, fetcher.session) if fetcher else (None, [])
    due = max(now() + timedelta(seconds=wait), held or now())
    with intake.store.transaction():
        intake.unchanged(source)
        intake.store.update("sources", source.id, problem=problem, due=due, held=held, session=session)
        if not problem:
            intake.store.update("sources", source.id, worked=now(), former=[])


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
            pass  # it was changed or removed meanwhile
        except StorageError as error:  # the time of the next poll could not be noted, so wait for it here
            log.error("%s", error)
            self._stopped.wait(source.every)
