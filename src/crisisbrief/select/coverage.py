"""The concept-coverage integer programme (Gillick and Favre 2009), solved by HiGHS.

Concepts need not be binary: with a positive weight, each rises to 1 exactly when a pick holds it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import highspy
import numpy as np

from crisisbrief.tables import Array

Concept = tuple[str, ...]

CORE = 40  # branch and bound decides on this many candidates, and linear relaxations settle the others
STEEPNESS = 100  # a relaxation pays only a sliver of the penalty for a goal that it narrowly misses; this offsets that
SEARCH = {
    "mip_max_nodes": 200,  # unlike a limit on time, this gives the same answer on a busy machine
    "mip_rel_gap": 0.0,
    "mip_pscost_minreliable": 0,  # strong branching and restarts cost more than they save on so small a core
    "mip_allow_restart": False,
}


class Goal(NamedTuple):
    """A soft constraint: it costs `penalty` if the picks' `margins` sum to less than zero."""

    margins: Array
    penalty: float


def cover(
    values: Array,
    concepts: Sequence[Collection[Concept]],
    weights: Mapping[Concept, float],
    count: int,
    goals: Sequence[Goal] = (),
) -> list[int]:
    """The positions of `count` candidates that maximise their values and covered weights, less the penalties."""
    if len(values) <= count:
        return list(range(len(values)))
    programme = _Programme(*_fold(values, concepts, weights), count, goals)
    if len(values) > CORE:
        programme.narrow()
    return programme.solve()


def _fold(
    values: Array, concepts: Sequence[Collection[Concept]], weights: Mapping[Concept, float]
) -> tuple[Array, dict[tuple[int, ...], float]]:
    """Add a concept that one candidate holds to its value, and merge the concepts that the same candidates hold."""
    holders = defaultdict(list)
    for position, held in enumerate(concepts):
        for concept in sorted(held):
            holders[concept].append(position)
    values = values.astype(float)
    shared: dict[tuple[int, ...], float] = defaultdict(float)
    for concept, positions in holders.items():
        if len(positions) == 1:
            values[positions[0]] += weights[concept]
        elif weights[concept] > 0:
            shared[tuple(positions)] += weights[concept]
    return values, shared


class _Programme:
    """Columns for the candidates, then the goals, then the shared concepts, each between 0 and 1."""

    def __init__(self, values: Array, shared: Mapping[tuple[int, ...], float], count: int, goals: Sequence[Goal]):
        self.count = count
        self.picks, self.goals = np.arange(len(values)), len(values) + np.arange(len(goals))
        self.penalties = np.array([goal.penalty for goal in goals])
        gains = np.concatenate([values, self.penalties, list(shared.values())])
        self.solver = solver = highspy.Highs()
        solver.silent()
        solver.addVars(len(gains), np.zeros(len(gains)), np.ones(len(gains)))
        solver.changeColsCost(len(gains), np.arange(len(gains)), -gains)
        self._constrain(count, count, self.picks, np.ones(len(values)))  # Equation 2
        for column, holders in enumerate(shared, len(values) + len(goals)):  # Equation 3
            self._constrain(0, np.inf, np.array([*holders, column]), np.array([1.0] * len(holders) + [-1.0]))
        for column, goal in enumerate(goals, len(values)):  # Equation 6
            worst = np.sort(goal.margins)[:count].sum()
            self._constrain(worst, np.inf, np.append(self.picks, column), np.append(goal.margins, worst))

    def _constrain(self, low: float, high: float, columns: Array, factors: Array) -> None:
        self.solver.addRow(low, high, len(columns), columns, factors)

    def _run(self) -> tuple[Array, Array]:
        """How much of each candidate the solution takes, and what changing that would cost."""
        self.solver.run()
        solution = self.solver.getSolution()
        return np.array(solution.col_value[: len(self.picks)]), np.abs(solution.col_dual[: len(self.picks)])

    def _dive(self) -> tuple[Array, Array]:
        """Solve the relaxation, taking its likeliest fractions whole until few are left."""
        while True:
            shares, firmness = self._run()
            split = np.flatnonzero(abs(shares - shares.round()) > 1e-6)
            if len(split) <= CORE // 2:
                firmness[split] = -1
                return shares, firmness
            taken = split[np.argsort(-shares[split], kind="stable")[: max(1, int(shares[split].sum() / 4))]]
            self.solver.changeColsBounds(len(taken), taken, np.ones(len(taken)), np.ones(len(taken)))

    def narrow(self) -> None:
        """Fix all but the candidates that the relaxation is least sure of, and start from its rounded answer."""
        self.solver.changeColsCost(len(self.goals), self.goals, -self.penalties * STEEPNESS)
        shares, firmness = self._dive()
        self.solver.changeColsCost(len(self.goals), self.goals, -self.penalties)
        rounded = np.isin(self.picks, np.argsort(-shares, kind="stable")[: self.count])
        undecided = np.isin(self.picks, np.argsort(firmness, kind="stable")[:CORE])
        low, high = (rounded & ~undecided).astype(float), (rounded | undecided).astype(float)
        self.solver.changeColsBounds(len(self.picks), self.picks, low, high)
        self.solver.clearSolver()
        self.solver.setSolution(len(self.picks), self.picks, rounded.astype(float))

    def solve(self) -> list[int]:
        binary = np.append(self.picks, self.goals)
        self.solver.changeColsIntegrality(len(binary), binary, np.ones(len(binary), dtype=np.uint8))
        for option, value in SEARCH.items():
            self.solver.setOptionValue(option, value)
        shares, _ = self._run()
        return np.flatnonzero(shares > 0.5).tolist()
