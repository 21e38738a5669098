"""Vulnerable counties from which little has been heard."""

from os import PathLike

from crisisbrief.records import County
from crisisbrief.situation.scene import Scene


def quiet_counties(scene: Scene, svi: str | PathLike[str]) -> tuple[County, ...]:
    return ()
