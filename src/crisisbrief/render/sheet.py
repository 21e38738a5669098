"""How the first page is set on one sheet, in Word and in print: a wide top, two columns, and type that fits."""

import textwrap
from collections.abc import Sequence
from itertools import takewhile

from crisisbrief.render.flow import Item
from crisisbrief.render.lines import Block

SIZES = (10, 9.5, 9, 8.5, 8, 7.5, 7)  # points
WIDTH, HEIGHT, GUTTER = 505, 700, 16  # points; both A4 and Letter have this much within the margins
LETTER, LEADING = 0.445, 1.16  # of Arial, in points for each point of its size
SCALES = {"title": 1.9, "chapter": 1.15}
SPACE, SPACE_BEFORE_HEADING = 1.5, 5  # points
WIDEST_CELL = 30  # letters; more wrap


def split(items: Sequence[Item]) -> tuple[Sequence[Item], Sequence[Item]]:
    """What spans the sheet, down to the table, and what follows in two columns."""
    table = max((at for at, item in enumerate(items) if isinstance(item, Block) and item.form == "table"), default=0)
    turn = table + len([*takewhile(lambda item: not (isinstance(item, tuple) and item[0] == "chapter"), items[table:])])
    return items[:turn], items[turn:]


def column_widths(table: Block) -> list[float]:
    """In points."""
    rows = (table.columns, *((*line.cells[:-1], f"{line.cells[-1]}[00]") for line in table.lines))
    letters = [min(max(map(len, column)), WIDEST_CELL) + 5 for column in zip(*rows, strict=True)]
    return [WIDTH * each / sum(letters) for each in letters]


def _height(text: str, size: float, width: float) -> float:
    return len(textwrap.wrap(text, max(int((width - 12) / LETTER / size), 1))) * size * LEADING + SPACE


def _item_height(item: Item, size: float, width: float) -> float:
    if isinstance(item, tuple):
        return _height(item[1], size * SCALES.get(item[0], 1), width) + SPACE_BEFORE_HEADING * (item[0] in SCALES)
    if isinstance(item, Block) and item.form == "table":
        rows, widths = (item.columns, *(line.cells for line in item.lines)), column_widths(item)
        return sum(1 + max(map(_height, row, [size] * len(row), widths)) for row in rows)
    paragraphs = item.paragraphs() if isinstance(item, Block) else [(item,)]
    return sum(_height(" ".join(f"{e.label} {e.shown}[00]" for e in lines), size, width) for lines in paragraphs)


def type_size(items: Sequence[Item]) -> float:
    """The largest in which they fit, by an estimate that errs on the safe side."""
    wide, narrow = split(items)

    def height(size: float) -> float:
        columns = sum(_item_height(item, size, (WIDTH - GUTTER) / 2) for item in narrow) / 2
        return sum(_item_height(item, size, WIDTH) for item in wide) + columns + 2 * size

    return next((size for size in SIZES if height(size) <= HEIGHT), SIZES[-1])
