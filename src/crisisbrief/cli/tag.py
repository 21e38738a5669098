"""`crisisbrief tag`."""

import sys
from argparse import ArgumentParser, Namespace

from crisisbrief.cli import inputs


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="where the JSON Lines go (default: standard output)")
    parser.add_argument("--groups", metavar="FILE", help="your own vulnerable groups, or table10 for EQUAL's keywords")
    inputs.add_options(parser)


def run(options: Namespace) -> None:
    from crisisbrief.api.tags import as_lines, tag

    tags = tag(**inputs.reading(options), groups=options.groups, out=options.out)
    if options.out is None:
        sys.stdout.buffer.write(as_lines(tags))
        sys.stdout.buffer.flush()
