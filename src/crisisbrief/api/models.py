"""Language models, as callers supply them."""

from crisisbrief.models.call_log import Usage
from crisisbrief.models.chat import ChatModel
from crisisbrief.models.llm import LanguageModel

__all__ = ["ChatModel", "LanguageModel", "Usage"]
