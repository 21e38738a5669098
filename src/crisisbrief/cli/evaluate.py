"""`crisisbrief evaluate`."""

from argparse import ArgumentParser, Namespace

from crisisbrief.cli import inputs, llm, scoring
from crisisbrief.errors import CrisisbriefError


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "outputs", nargs="+", metavar="FILE", help="reports in JSON, run files, or what compare --save wrote"
    )
    parser.add_argument("--cases", metavar="FILE", help="the cases file that a saved comparison was run on")
    parser.add_argument("--posts", nargs="+", metavar="INPUT", help="the posts they came from, for grounded coverage")
    parser.add_argument("--check", action="store_true", help="only check run files against the track's rules")
    inputs.add_parsing_options(parser)
    scoring.add_options(parser)
    llm.add_options(parser)


def _check(options: Namespace) -> None:
    from crisisbrief.api.evaluation import check_run

    refused = []
    for path in options.outputs:
        faults = check_run(path, days=[*(options.days or ()), *(options.references or ())])
        print("\n".join(f"{path}:{fault.line}: {fault.rule}" for fault in faults) or f"{path} keeps every rule.")
        if faults:
            refused.append(path)
    if refused:
        raise CrisisbriefError(f"The track's checker would refuse {', '.join(refused)}. Mend the lines above.")


def run(options: Namespace) -> None:
    from crisisbrief.api.evaluation import evaluate

    if options.check:
        _check(options)
        return
    given = scoring.scoring(options) | inputs.parsing(options)
    with llm.language_model(options) as model:
        scores = evaluate(options.outputs, posts=options.posts, cases=options.cases, **given, llm=model)
    if options.out is None and not options.dry_run:
        print(scores)
