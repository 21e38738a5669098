"""`methods`: what can be run, and the named sets of it. Importing this loads no numerical library."""

from crisisbrief.pipelines.table import SETS, methods

__all__ = ["SETS", "methods"]
