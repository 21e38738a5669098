"""Groups, resources, urgency, language and places."""

from crisisbrief.tagging.tagger import Tagger, load_tagger

__all__ = ["Tagger", "load_tagger"]
