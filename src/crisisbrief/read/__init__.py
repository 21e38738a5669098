"""Read posts from files, folders, standard input, dictionaries and frames. `reader` runs these steps:

documents    a path or upload → the bytes of each file in it
formats      bytes → sheets, through json_files, tabular, feeds, chats, mail, or pdf, word and web with prose
layouts      a sheet's columns → a plan, from the table of known layouts, which forms completes from the cells
posts        sheet and plan → `records.posts.POSTS`, with alerts, times and ids

`edits` tells which posts of a file's new version replace those of an earlier one.
"""

from pathlib import Path

from crisisbrief.read.alerts import expired
from crisisbrief.read.exports import check_apart
from crisisbrief.read.ids import unseen
from crisisbrief.read.reader import preview, read
from crisisbrief.records.posts import Upload

EXAMPLE = Path(__file__).with_name("fictional-wildfire.jsonl")
EXAMPLE_ZONE = "America/Los_Angeles"

__all__ = ["EXAMPLE", "EXAMPLE_ZONE", "Upload", "check_apart", "expired", "preview", "read", "unseen"]
