"""The bundled example, a fictional wildfire."""

from crisisbrief.read import EXAMPLE, EXAMPLE_ZONE

__all__ = ["EXAMPLE", "EXAMPLE_ZONE"]
