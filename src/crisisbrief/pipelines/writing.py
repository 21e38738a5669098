"""What every method that writes with a language model starts from."""

from dataclasses import dataclass

from crisisbrief.abstract.writer import Writer
from crisisbrief.pipelines.task import Task


@dataclass(frozen=True)
class Writing:
    check: bool = True  # False replicates the papers, which print whatever the model wrote

    def writer(self, task: Task) -> Writer:
        return Writer(task.model, task.posts, check=self.check)
