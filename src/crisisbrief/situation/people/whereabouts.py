"""A line's places as a responder would say them: each once, well spelt, and no country beside a street."""

import re

from msgspec.structs import replace

from crisisbrief.records import Place
from crisisbrief.situation.scene import Scene
from crisisbrief.tagging.places.gazetteer import is_well_known
from crisisbrief.tagging.places.names import key

MOST = 5
INITIALS = 3  # letters; a name in capitals that is no longer is a code, such as "NZ"
HASHTAG_JOINT = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z][a-z])")


def _spelt(name: str, text: str) -> str:
    """With the number that some towns' streets and quarters go by, as in "Sector 12"."""
    numbered = re.search(rf"{re.escape(name)} \d{{1,3}}(?= ?[,.)](?!\d)|$)", text)
    name = HASHTAG_JOINT.sub(" ", numbered[0] if numbered else name)
    if name.islower() or name.isupper():
        return " ".join(
            word if word.isupper() and name == word[:INITIALS] else word.capitalize() for word in name.split()
        )
    return name


def _is_code(place: Place) -> bool:
    return place.name.isupper() and len(place.name) <= INITIALS


def _is_wide(place: Place) -> bool:
    return place.lat is None and (_is_code(place) or is_well_known(key(place.name)))


def whereabouts(scene: Scene, text: str) -> tuple[Place, ...]:
    """A state or a country counts only where the text names nothing smaller."""
    spelt = (replace(place, name=_spelt(place.name, text)) for place in scene.atlas.places(text))
    places = list({(key(place.name), place.lat): place for place in spelt}.values())
    exact = [place for place in places if not _is_wide(place)]
    return tuple((exact or [place for place in places if not _is_code(place)] or places)[:MOST])
