import pytest

import crisisbrief

BACKGROUND = [(0, "#MarlowFire is burning near Ashby"), (0.1, "Smoke from the Marlow Fire is thick over Ashby")]


@pytest.fixture
def periods(posts):
    def report(*items, timed=True, **options):
        items = [*BACKGROUND, *items]
        made = posts(*(items if timed else [text for _, text in items]))
        return crisisbrief.report(made, title="Marlow Fire", hazard="wildfire", timezone="UTC", **options).periods

    return report
