"""The desk's failures. Each has its own HTTP status; any other `CrisisbriefError` is the caller's mistake."""

from crisisbrief.errors import CrisisbriefError


class MissingError(CrisisbriefError):
    """There is no such incident, source, line or report."""


class ConflictError(CrisisbriefError):
    """Someone else got there first. Nothing was changed."""


class NotReadyError(CrisisbriefError):
    """The incident has no report yet."""


class StorageError(CrisisbriefError):
    """The file cannot be read or written. Nothing was changed."""
