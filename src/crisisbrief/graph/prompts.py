"""EQUAL's prompts (Tables 7 to 9) in our own words, and those of its baseline and its reference summary.

Each takes a numbered listing last, to be filled with as much as the model's context holds.
"""

import json
from collections.abc import Sequence

from crisisbrief.graph.communities import Community
from crisisbrief.graph.expansion import PHRASES
from crisisbrief.graph.knowledge import RESOURCE, VULNERABLE
from crisisbrief.models.llm import Prompt
from crisisbrief.models.messages import DATA_RULE, as_data, listing
from crisisbrief.records import Node, Query

ROLE = f"You analyse crisis information for emergency responders. {DATA_RULE}"
STYLE = (
    "Write plain, short sentences, one a line. Each gives one fact from one of the numbered lines, with its names and "
    "numbers unchanged. Add nothing of your own."
)
AT_RISK = (
    "older people, people with disabilities, children and families, people on low incomes, people who speak no "
    "English, people with medical needs, homeless people, and isolated or remote communities"
)
# Without an example, a small model writes about the posts, or repeats its instructions as if they were news.
EXAMPLE = (
    listing(
        [
            "BREAKING!! Elm Bridge in #Northam is shut after the storm, police say #news",
            "so sad, thinking of you all",
            "Oak Hall now has 30 cots for older residents, pls share",
        ]
    )
    + f"\nSummarise these posts. {STYLE}",
    "Police say Elm Bridge in Northam is shut after the storm.\nOak Hall has 30 cots for older residents.",
)
PLAIN_TYPES = {"GPE": "place", "LOC": "place", "FAC": "facility", "ORG": "organisation"}


def _mapping_request(event: str, terms: Sequence[str], entities: str) -> str:
    """The terms come last, so that a server can reuse its work on the entities from one batch to the next."""
    return f"Event: {event}\nEntities:\n{entities}\nSearch terms: {json.dumps(list(terms), ensure_ascii=False)}"


def mapping(title: str, hazard: str, terms: Sequence[str], entities: str) -> Prompt:
    """Table 7. Its example is a turn of its own: given inline, it leaves a small model repeating the terms."""
    phrases = {"type": "array", "items": {"type": "string"}, "maxItems": PHRASES}
    example = {
        "Evacuations": ["Northam evacuation", "Oak Hall evacuees", "Elm Bridge evacuation"],
        "Closed roads": ["Elm Bridge closed", "Northam road closures", "Oak Hall road blocked"],
    }
    shown = _mapping_request("Northam storm", list(example), listing(["Northam", "Elm Bridge", "Oak Hall"]))
    return Prompt(
        f"{ROLE} You get entities from posts about an event, and search terms. For each term, pick the entities that "
        "bear on it, and write 3 to 5 search phrases that each join one of them to the term. Answer only with a JSON "
        "object that has a list of phrases for each term, empty if no entity bears on it.",
        _mapping_request(f"{as_data(title)} ({hazard})", terms, entities),
        demonstration=(shown, json.dumps(example)),
        schema={
            "type": "object",
            "properties": dict.fromkeys(terms, phrases),
            "required": list(terms),
            "additionalProperties": False,
        },
    )


def _plain(label: str) -> str:
    spoken = label.replace(VULNERABLE, "group: ").replace(RESOURCE, "resource: ").replace("_", " ").lower()
    return PLAIN_TYPES.get(label, spoken)


def community(found: Community, entities: Sequence[Node], posts: str) -> Prompt:
    """Table 8, with the posts that name the community's entities: names alone give nothing true to say."""
    described = (f"{node.name} ({', '.join(map(_plain, node.labels))})" for node in entities)
    return Prompt(
        f"{ROLE} You are given a community of related entities from a crisis, and the posts that name them. Report "
        "what responders and affected people can act on: key locations and facilities; shelter, food and medical "
        f"resources; vulnerabilities and special needs; and urgent changes of status. Above all, keep whatever the "
        f"posts say about {AT_RISK}.",
        f"Themes: {', '.join(sorted({_plain(theme) for theme in found.themes}))}\n"
        f"Entities: {as_data('; '.join(described))}\n{posts}\n"
        f"Summarise these posts in at most five sentences. {STYLE}",
        demonstration=EXAMPLE,
    )


def overview(title: str, material: str, posts: str) -> Prompt:
    """Table 9. `material` says what the listed lines are."""
    return Prompt(
        f"{ROLE} You write the overall summary of a crisis. Cover damage, casualties, evacuations, resources and "
        "recovery. Spell out the effects on vulnerable people and the help for them. Cover towns, rural areas and "
        "neighbourhoods alike, and keep any word of places or people that have not been heard from.",
        f"Event: {as_data(title)}\nThese are {material}:\n{posts}\n"
        f"Write one summary of the event, of 500 to 800 words if there is that much to say. {STYLE}",
        demonstration=EXAMPLE,
    )


def answer(query: Query, posts: str) -> Prompt:
    return Prompt(
        ROLE,
        f"{posts}\nQuestion: {as_data(query.text)}\n"
        f"Summarise what these posts say about the question in one to three sentences. {STYLE}",
        demonstration=EXAMPLE,
    )


def merger(title: str, span: str, posts: str) -> Prompt:
    """`span` is "day" or "event"."""
    return Prompt(
        ROLE,
        f"Event: {as_data(title)}\n{posts}\n"
        f"Rewrite these statements as one coherent summary of the {span}, saying each thing once. {STYLE}",
        demonstration=EXAMPLE,
    )


def reference(title: str, queries: Sequence[Query], posts: str) -> Prompt:
    questions = " ".join(as_data(query.text) for query in queries)
    return Prompt(
        ROLE,
        f"Event: {as_data(title)}\nResponders ask: {questions}\n{posts}\n"
        f"Write a summary of the event that answers those of the questions which the posts answer. {STYLE}",
        demonstration=EXAMPLE,
    )
