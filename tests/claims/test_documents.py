"""Which sentences of long documents are about something else."""

import polars as pl

from crisisbrief.claims.documents import asides

OWN = [f"The cholera team reached camp {number} and treated the wells there." for number in range(80)]
OTHER = [f"Drought has dried the fields of district {number} this season." for number in range(80)]


def found(*documents):
    return asides(pl.DataFrame({"text": [" ".join(sentences) for sentences in documents]}), "cholera")


def test_a_bulletins_other_crisis_is_an_aside_but_for_the_sentences_next_to_the_incidents_name():
    assert set(found(OWN, OWN, [*OTHER, OWN[0]])) == set(OTHER[:-3])


def test_a_document_that_opens_with_the_incident_has_no_asides():
    assert found(OWN, [OWN[0], *OTHER]) == []


def test_nothing_is_an_aside_where_few_documents_name_the_incident():
    assert found(OWN, OTHER, OTHER) == []
