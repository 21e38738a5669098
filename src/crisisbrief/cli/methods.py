"""`crisisbrief methods`."""

from argparse import ArgumentParser, Namespace


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="METHOD", help="show this method's options")


def run(options: Namespace) -> None:
    from crisisbrief.api.methods import methods
    from crisisbrief.errors import check_choice

    table = {row["name"]: row for row in methods()}
    if options.name:
        row = table[check_choice("method", options.name, table)]
        print(f"{row['description']}.", *(f"  {key}={value}" for key, value in row["options"].items()), sep="\n")
        return
    print(f"{'Method':<21}{'From':<13}{'Language model':<16}What it does")
    for name, row in table.items():
        print(f"{name:<21}{row['origin']:<13}{'needed' if row['needs_llm'] else 'none':<16}{row['description']}")
    print("\n`crisisbrief methods NAME` lists its options. Set them as in --method qilp:retriever=splade,gamma=0")
