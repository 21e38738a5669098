"""Place names in posts, and an offline gazetteer that says where they are."""

from crisisbrief.tagging.places.atlas import Atlas
from crisisbrief.tagging.places.gazetteer import towns_in

__all__ = ["Atlas", "towns_in"]
