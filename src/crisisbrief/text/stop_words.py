"""English words that say nothing of a text's subject."""

from importlib.resources import files

STOP_WORDS = frozenset(files(__package__).joinpath("stop_words.txt").read_text(encoding="utf-8").split())
