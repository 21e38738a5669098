"""Questions that no post answered."""


def test_gaps_are_what_neither_a_post_nor_a_section_answers(periods):
    questions = ["How many people have died?", "Is there a curfew?", "Is the airport closed?"]
    first, second = periods(
        (1, "Two people were killed in the Marlow Fire"),
        (2, "The sheriff has set a curfew for the Marlow Fire zone from 8 pm"),
        (3, "Is the airport closed by the #MarlowFire?"),
        (30, "The Marlow Fire is still burning near Ashby"),
        queries=questions,
        facts=1,
    )
    assert [gap.text for gap in first.gaps] == questions[2:]
    assert [gap.text for gap in second.gaps] == questions[1:]


def test_no_gap_asks_what_a_section_answers(periods):
    questions = ["What happened at the scene?", "Which areas must evacuate?", "Is the airport closed?"]
    [day] = periods((1, "#MarlowFire: Penrose is under a mandatory evac order"), queries=questions)
    assert [gap.text for gap in day.gaps] == questions[2:]
