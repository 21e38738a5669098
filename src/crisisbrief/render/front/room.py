"""How the first page counts its words, and how a line is put tightly."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from crisisbrief.records import Entry
from crisisbrief.render.lines import Block, Line, Section
from crisisbrief.text import words

SAME = 0.75  # the share of a line's words that another one from its post must hold to have told it
LETTERS_A_WORD = 9  # text with fewer spaces, such as Chinese, takes room all the same


def size(text: str) -> int:
    return max(len(text.split()), len(text) // LETTERS_A_WORD)


def line_size(line: Line) -> int:
    """As Markdown has it, with its bullet and without its citation."""
    return size("|".join(line.cells)) if line.cells else 1 + size(f"{line.label} {line.shown}")


def block_size(block: Block) -> int:
    shared = {"run": len(block.lines) - 1, "prose": len(block.lines)}.get(block.form, 0)  # bullets that are not set
    header = size("|".join(block.columns)) + 1 if block.columns else 0
    return header + sum(map(line_size, block.lines)) - shared + size(block.note)


def section_size(section: Section) -> int:
    return (1 + size(section.heading) if section.heading else 0) + sum(map(block_size, section.blocks))


def within(lines: Iterable[Line], room: int) -> Iterator[Line]:
    """The first lines, for as long as they fit."""
    for line in lines:
        if (room := room - line_size(line)) < 0:
            return
        yield line


def mark_of(entry: Entry | None) -> str:
    """A reviewer's mark in short. A pin needs no word: it put the line first."""
    mark = entry.mark or "" if entry else ""
    return {"pinned": "", "overrode": "overrode a correction"}.get(mark, mark)


def tight(line: Line, label: str, text: str, *notes: str) -> Line:
    """The line as a bold label and one run of text, with a reviewer's mark among the notes in brackets."""
    noted = ", ".join(filter(None, (*notes, mark_of(line.entry))))
    return replace(
        Line(text=line.text, entry=line.entry, tone=line.tone, groups=line.groups, cites=line.cites),
        label=label and f"{label}:",
        instead=f"{text} ({noted})".strip() if noted else text,
    )


def repeats(entry: Entry, others: Iterable[Entry]) -> bool:
    """Whether one of the others tells it already. Two sentences of one long post are not the same."""
    said = set(words(entry.text))
    return any(
        entry.text in other.text
        or (entry.sources[:1] == other.sources[:1] and len(said.intersection(words(other.text))) >= SAME * len(said))
        for other in others
    )
