"""How much is read. Each limit lies well above what an incident produces."""

from collections.abc import Sequence

from crisisbrief.errors import CrisisbriefError

GIGABYTE = 1 << 30

LARGEST_FILE = 4 * GIGABYTE  # as stored, and again once unpacked
GREATEST_EXPANSION = 200  # posts pack about 5 to 20 times
FREE_EXPANSION = GIGABYTE // 4  # below this size, any ratio passes
DEEPEST_PACKING = 3  # archives within archives
MOST_MEMBERS = 100_000  # files in an archive
MOST_ROWS = 20_000_000  # lines or rows in a file
MOST_COLUMNS = 2_000  # in CSV
MOST_PADDING = 2_000_000  # cells, beyond one a byte, that filling out the short rows of a CSV file would add
MOST_CELLS = 50_000_000  # in a worksheet's used range
LONGEST_LINE = 1 << 24  # bytes, in CSV and plain text
LARGEST_XML = GIGABYTE // 4
DEEPEST_XML = 200  # levels; the JSON parsers stop by themselves at about 1,000
LONGEST_POST = 100_000  # characters
MOST_PAGES = 2_000  # in a PDF
LONGEST_DOCUMENT = 10_000_000  # characters in a PDF, a Word document or a web page
LARGEST_PAGE = 1 << 25  # bytes of HTML
MOST_MAILS = 1_000_000  # messages in a mailbox
LONGEST_MAIL = 2_000_000  # characters in a message, with all that it quotes
SHOWN = 5  # numbers in a notice


def check(name: str, amount: int, limit: int, unit: str, remedy: str = "Split it into smaller files") -> None:
    if amount > limit:
        raise CrisisbriefError(f"{name} is over the limit of {limit:,} {unit}. {remedy}.")


def first_few(items: Sequence[object]) -> str:
    """As in "4, 9, 11, 12, 20 and 3 more"."""
    return ", ".join(map(str, items[:SHOWN])) + f" and {len(items) - SHOWN:,} more" * (len(items) > SHOWN)


def listed(noun: str, numbers: Sequence[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {first_few(numbers)}"
