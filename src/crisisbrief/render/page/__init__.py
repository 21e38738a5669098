"""The report as one HTML file that loads nothing."""

import dataclasses
from base64 import b64encode
from collections.abc import Callable, Mapping
from hashlib import sha256
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from msgspec.structs import replace

from crisisbrief.records import Entry, Period, Report
from crisisbrief.records.report import POSTS_AN_ENTRY
from crisisbrief.render.flow import first_page
from crisisbrief.render.incident import parts_of
from crisisbrief.render.outline import outline
from crisisbrief.render.page import plots
from crisisbrief.render.page.places import draw_map
from crisisbrief.render.page.rows import Rows
from crisisbrief.render.plain import plain
from crisisbrief.render.privacy import hide
from crisisbrief.render.sheet import type_size
from crisisbrief.render.wording import Clock, count

FOLDER = Path(__file__).parent
STYLE = Markup((FOLDER / "page.css").read_text("utf-8"))
SCRIPT = Markup((FOLDER / "page.js").read_text("utf-8"))
TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: plain(value) if type(value) is str else value,
)


def _hash_source(content: str) -> str:
    return f"'sha256-{b64encode(sha256(content.encode()).digest()).decode()}'"


POLICY = {
    "default-src": "'none'",
    "style-src": _hash_source(STYLE),
    "script-src": _hash_source(SCRIPT),
    "base-uri": "'none'",
    "form-action": "'none'",
}


def policy_text(policy: Mapping[str, str]) -> str:
    return "; ".join(f"{directive} {sources}" for directive, sources in policy.items())


@dataclasses.dataclass(frozen=True, kw_only=True)
class Frame:
    """What an application adds around the page and to its lines."""

    head: Markup = dataclasses.field(default_factory=Markup)
    top: Markup = dataclasses.field(default_factory=Markup)
    controls: Callable[[Entry], Markup] | None = None  # takes the entry as the report holds it
    policy: Mapping[str, str] = dataclasses.field(default_factory=POLICY.copy)


def _document(report: Report, period: int | None, frame: Frame) -> str:
    whole, clock = outline(report, period=period), Clock(report)
    chart = draw_map(whole.chapters, report.posts)
    return TEMPLATES.get_template("page.html").render(
        report=report,
        outline=whole,
        clock=clock,
        rows=Rows(report, frame.controls, chart.lines),
        map=chart,
        type_size=type_size([*first_page(whole)]),
        plots=plots,
        count=count,
        frame=frame,
        policy=policy_text(frame.policy),
        style=STYLE,
        script=SCRIPT,
    )


def _only(report: Report, index: int) -> Report:
    """The report with the other periods emptied, so that no time goes on them."""
    periods = tuple(
        each if i == index else Period(start=each.start, end=each.end, posts=each.posts, facts=())
        for i, each in enumerate(report.periods)
    )
    part = replace(report, periods=periods)
    cited = (id for entry in _entries(part) for id in entry.sources[:POSTS_AN_ENTRY] if id in report.posts)
    return replace(part, posts={id: report.posts[id] for id in cited})


def _entries(report: Report) -> list[Entry]:
    return [entry for part in parts_of(report) for entry in (*part.entries(), *part.groups)]


def page(report: Report, *, period: int | None = None, frame: Frame | None = None) -> str:
    """The page for responders inside an application's frame: all of it, or only the period at index `period`.

    The first page and the full lists go with the latest period.
    """
    frame, whole = frame or Frame(), report
    if period is not None:
        period = range(len(report.periods))[period]
        report = _only(report, period)
    shown = hide(report, whole=whole)
    if controls := frame.controls:
        originals = dict(zip(map(id, _entries(shown)), _entries(report), strict=True))
        frame = dataclasses.replace(frame, controls=lambda entry: controls(originals[id(entry)]))
    return _document(shown, period, frame)


def write(report: Report) -> bytes:
    return _document(report, None, Frame()).encode()


def write_notebook(report: Report) -> bytes:
    """The page in a frame that can reach neither the notebook nor its kernel."""
    # A frame's own document has no address, so its links within the page need one to start from.
    frame = Frame(head=Markup('<base href="about:srcdoc">'), policy=POLICY | {"base-uri": "about:"})
    return (
        f'<iframe title="{escape(plain(report.title))}" '
        'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
        f'style="width:100%;height:720px;border:1px solid #d5dbe1" '
        f'srcdoc="{escape(_document(report, None, frame))}"></iframe>'
    ).encode()
