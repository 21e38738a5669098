"""Draw life-safety leads at random, to be judged, and count the judgments.

    python benchmarks/leads.py DATA [--streams aside|mended] [--show]

A lead is right if its post says that particular people are trapped, missing or in urgent need in that incident, and
not that it is over; a lead with an outcome must have the right one. Totals, appeals, advice and animals are wrong.
Whether the need was true, and whether another lead tells of the same people, are not judged.
`leads.json` holds the judgments, which are model-labelled. A lead with none is printed.
"""

from collections.abc import Iterator
from functools import partial

from judged import main
from tagger_split import SET_ASIDE

from crisisbrief.records import Period

# "aside" was unseen when first drawn; the rules have since been mended on it, but not the weights.
# "mended" leaves out the two streams that are mostly calls, which would fill the draw.
STREAMS = {
    "aside": SET_ASIDE,
    "mended": "lilac streams/florence streams/maryland sandy_hurricane alberta boston canada_wildfires ecuador irma "
    "matthew italy midwestern pakistan colorado guatemala pablo brazil la_airport ny_train russia singapore",
}


def leads(period: Period, doubtful: bool) -> Iterator[tuple[str, str]]:
    for lead in (lead for lead in period.leads if lead.doubtful == doubtful):
        later = f" LATER: {lead.update.text}" if lead.update else ""
        yield f"{lead.sources[0]} | {lead.outcome or 'open'}", f"{lead.need}: {lead.text}{later}"


if __name__ == "__main__":
    for doubtful in (False, True):
        print("Marked doubtful:" if doubtful else "Not marked doubtful:")
        main(__file__, __doc__, STREAMS, partial(leads, doubtful=doubtful))
