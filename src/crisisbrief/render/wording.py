"""How every format words counts, times, ages and trends."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from crisisbrief.records import Figure, Period, Report, Tally

CAUTION = "Written by machine from posts that nobody has verified. What was not found may still be happening."
AUDIENCES = {  # by `Report.audience`
    "responders": "This copy is for responders: it keeps names and addresses, and hides private phone numbers, e-mail "
    "addresses and handles. Use --contacts to see those, or --public for a copy to publish. The desk offers both.",
    "public": "This copy is for the public: calls for help are not quoted, and private people's names, addresses, "
    "positions and contact details were removed by machine.",
}
READERS = {"responders": "For responders", "public": "For the public", None: ""}
CONTACTS_SHOWN = "This copy shows private contact details. Do not pass it on."
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def nothing_found(what: str, posts: int) -> str:
    return f"No {what} found among {count(posts, 'post')}."


def tally(tally: Tally) -> str:
    reasons = "; ".join(f"{number:,} {reason}" for reason, number in tally.skipped.items())
    skipped = f"{sum(tally.skipped.values()):,} skipped" + (f" ({reasons})" if reasons else "")
    return f"{count(tally.read, 'post')} read, {tally.merged:,} merged as copies, {skipped}"


def clip(text: str, most: int) -> str:
    """The first words, with a mark if there were more."""
    words = text.split()
    return text if len(words) <= most else " ".join(words[:most]).rstrip(",;:.…") + "…"


def trend(figure: Figure) -> str:
    """Such as "up from 2,500 acres". The values say which way it went."""
    earlier = [claim for claim in figure.history if claim.value != figure.value]
    if figure.trend not in ("rising", "falling") or not earlier:
        return figure.trend or ""
    return f"{'up' if earlier[-1].value < figure.value else 'down'} from {earlier[-1].display}"


class Clock:
    """Tells times in the report's zone. Ages are counted from the posts, so a report reads the same on any day."""

    def __init__(self, report: Report) -> None:
        self.zone = ZoneInfo(report.timezone)
        self.last_post = report.volume[-1][0] + HOUR if report.volume else None  # rounded up to the hour
        self.as_of = (report.overview and report.overview.as_of) or self.last_post

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def iso(self, moment: datetime | None) -> str | None:
        return self.local(moment).isoformat(timespec="seconds") if moment else None

    def day(self, moment: datetime) -> str:
        local = self.local(moment)
        return f"{local.day} {MONTHS[local.month - 1]}"

    def moment(self, moment: datetime) -> str:
        local = self.local(moment)
        return f"{self.day(moment)} {local.hour:02}:{local.minute:02}"

    def is_recent(self, moment: datetime) -> bool:
        return self.as_of is None or self.as_of - moment < DAY

    def briefly(self, moment: datetime | None) -> str:
        """The day, with the hour while that still matters."""
        return "" if moment is None else self.moment(moment) if self.is_recent(moment) else self.day(moment)

    def dated(self, moment: datetime) -> str:
        local = self.local(moment)
        return f"{local.day} {local:%b %Y %H:%M}"

    def span(self, period: Period) -> str:
        if period.start is None or period.end is None:
            return "Posts without times"
        start, end = self.local(period.start), self.local(period.end)
        if start.time() == time() and end - start == DAY:
            return f"{start:%A} {start.day} {start:%B %Y}"
        return f"{self.dated(start)} to {self.dated(end)}"

    def age(self, moment: datetime, period: Period) -> str:
        """How old a line was when its period, or the posts, ended."""
        hours = (min(filter(None, (period.end, self.last_post)), default=moment) - moment) // HOUR
        if hours < 1:
            return "under an hour old"
        return f"{count(hours, 'hour') if hours < 48 else count(hours // 24, 'day')} old"
