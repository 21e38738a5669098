"""A fictional event in the layouts of the CrisisFACTS track. Its days begin at 23:00 UTC, as some of theirs do."""

import json

EVENT = "CrisisFACTS-901"
TITLE = "Alder Creek Flood 2031"
START = 1935615600  # 2031-05-03 23:00 UTC
DAYS = [
    {
        "eventID": EVENT,
        "requestID": f"{EVENT}-r{9 + i}",
        "dateString": f"2031-05-0{4 + i}",
        "startUnixTimestamp": START + i * 86400,
        "endUnixTimestamp": START + (i + 1) * 86400 - 1,
    }
    for i in range(2)
]
TEXTS = [
    [
        "Flood water has closed the Mill Road bridge over Alder Creek in both directions.",
        "Two people were injured when the flood swept a van off Quarry Lane, the sheriff said.",
        "Elderly residents of the Birch nursing home are being evacuated from the flood by bus.",
        "About 4,000 homes are without power after the flood reached the Alder substation.",
    ],
    [
        "The Mill Road bridge is open again now that the flood water has gone down.",
        "One person was killed in the Alder Creek flood, the county coroner confirmed.",
        "A boil water notice is in effect for all of Alder Creek after the flood.",
    ],
]
# Each day's first item falls in the hour before midnight UTC.
ITEMS = [
    {
        "event": EVENT,
        "streamID": f"{EVENT}-Twitter-{day}{i}-0",
        "unixTimestamp": START + day * 86400 + 600 + i * 7200,
        "text": text,
        "sourceType": "Twitter",
    }
    for day, texts in enumerate(TEXTS)
    for i, text in enumerate(texts)
]
QUERIES = [
    {"queryID": "CrisisFACTS-General-q001", "query": "Which roads are closed", "indicativeTerms": "bridge road flood"},
    {"queryID": "CrisisFACTS-Flood-q002", "query": "Who was hurt", "indicativeTerms": "injured killed evacuated"},
]
NIST_FACTS = [["Mill Road bridge closed", "two people injured"], ["one person killed"]]
NIST_2022 = "Mill Road bridge closed two people injured one person killed"
NIST_2023 = "The flood closed the Mill Road bridge. Elderly residents were evacuated. One person was killed"
FILES = {
    "items.json": ITEMS,
    "days.json": DAYS,
    "track/queries.json": [{"eventID": EVENT, "queries": QUERIES}],
    "track/gold.json": [
        {"eventID": EVENT, "title": TITLE, "type": "Flood", "nist.summary": NIST_2022, "ics.summary": "bridge closed"}
    ],
    "track/facts.json": [
        {
            "eventID": EVENT,
            "summaryRequests": DAYS,
            "factsByRequest": {
                day["requestID"]: [{"fact": fact} for fact in facts]
                for day, facts in zip(DAYS, NIST_FACTS, strict=True)
            },
        }
    ],
    "track/topics.json": {
        "title": {EVENT: TITLE},
        "type": {EVENT: "Flood"},
        "nist.summary": {EVENT: NIST_2023},
        "wiki.summary": {EVENT: ""},
    },
}


def write_files(folder):
    (folder / "track").mkdir()
    for name, content in FILES.items():
        (folder / name).write_text(json.dumps(content))


def run_line(text, importance=0.5, day=0, **changes):
    source = f"{EVENT}-News-1-0"
    return {
        "requestID": DAYS[day]["requestID"],
        "factText": text,
        "unixTimestamp": START,
        "importance": importance,
        "sources": [source],
        "streamID": source,
        "informationNeeds": [],
    } | changes


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
