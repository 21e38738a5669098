"""`crisisbrief evaluate`."""

from argparse import ArgumentParser, Namespace


def add_options(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> None:
    raise NotImplementedError
