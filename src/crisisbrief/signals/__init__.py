"""How useful each passage is, and whether it is about the incident: from its words, then from its vector."""

from crisisbrief.signals.first import in_context, skim
from crisisbrief.signals.second import reread

__all__ = ["in_context", "reread", "skim"]
