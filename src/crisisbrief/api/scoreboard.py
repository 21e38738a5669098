"""Scores as the library returns them."""

from os import PathLike

from crisisbrief.files import write_whole
from crisisbrief.records.scores import Scores
from crisisbrief.render import scores as render


class Scoreboard(Scores, frozen=True, kw_only=True):
    """`Scores` that can show and save themselves. `methods["qilp"]["rouge2:nist-2023"].value` is one cell."""

    def render(self, format: str) -> bytes:
        """The table as txt, md, tex, csv or json."""
        return render.render(self, format)

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(path, self.render(render.format_of(path)))

    def _repr_markdown_(self) -> str:
        return self.render("md").decode()

    def __str__(self) -> str:
        return self.render("txt").decode()

    __repr__ = __str__
