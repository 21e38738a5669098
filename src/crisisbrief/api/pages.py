"""An application's own pages in the look of a report, and the report's page inside the application's frame."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import FileSystemLoader
from markupsafe import Markup

from crisisbrief.records import Entry, Report
from crisisbrief.render import page
from crisisbrief.render.lines import MARKS
from crisisbrief.render.plain import web_link
from crisisbrief.render.wording import capital, count


def _moment(time: datetime | str | None, zone: str) -> str:
    if time is None:
        return "no time given"
    local = (datetime.fromisoformat(time) if isinstance(time, str) else time).astimezone(ZoneInfo(zone))
    return f"{local.day} {local:%b %Y %H:%M}"


def _ago(time: datetime) -> str:
    minutes = int((datetime.now(UTC) - time).total_seconds() // 60)
    if minutes < 1:
        return "under a minute ago"
    return f"{count(minutes, 'minute') if minutes < 120 else count(minutes // 60, 'hour')} ago"


WORDING = {"ago": _ago, "moment": _moment, "capital": capital, "count": count, "marks": MARKS, "web_link": web_link}


class Pages:
    """The templates in a folder. They get the report's `style`, the `policy`, `WORDING`, and what is `shared`."""

    def __init__(self, folder: Path, allowed: Mapping[str, str], shared: Mapping[str, Any]) -> None:
        """`allowed` adds sources to the report's content security policy, by directive."""
        both = {
            name: f"{page.POLICY.get(name, '')} {more}".removeprefix("'none'").strip() for name, more in allowed.items()
        }
        self._policy = page.POLICY | both
        self._templates = page.TEMPLATES.overlay(loader=FileSystemLoader(folder), auto_reload=False)
        self._shared = {"style": page.STYLE, "policy": page.policy_text(self._policy), **WORDING, **shared}

    def fill(self, template: str, **values: Any) -> str:
        return self._templates.get_template(template).render(self._shared | values)

    def report(self, report: Report, period: int, head: str, top: str, controls: Callable[[Entry], Markup]) -> str:
        """One period's page, with trusted markup in its `head`, on its `top`, and beside each line."""
        frame = page.Frame(head=Markup(head), top=Markup(top), controls=controls, policy=self._policy)
        return page.page(report, period=period, frame=frame)
