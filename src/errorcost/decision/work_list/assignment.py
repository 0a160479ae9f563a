"""Each row's action under a policy, within one batch's capacity and with its random sample."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from errorcost.core.cases import Cases, Flags, Floats, Indices, spread
from errorcost.core.policy import Action
from errorcost.core.valuation import Appraisal
from errorcost.decision.deployed import Deployed
from errorcost.decision.work_list.sampling import draw
from errorcost.errors import ErrorCostError
from errorcost.inputs.dataset import Batch
from errorcost.inputs.formats.headings import matches

#: The columns that a work list may add.
ADDED = ("ec_action", "ec_rank", "ec_weight", "ec_chance", "ec_value")


class Mark(IntEnum):
    """What ``ec_action`` says, in the order of a checker's work."""

    CHECK = 0
    SAMPLE = 1
    UNSCORED = 2
    BLOCK = 3
    OVER_CAPACITY = 4
    PASS = 5

    @property
    def word(self) -> str:
        return self.name.lower()


_MARK_OF = np.array([Mark[action.name] for action in Action], np.int8)


@dataclass(frozen=True)
class Assignment:
    """Each array has an entry for every row of the batch, unless it says otherwise."""

    policy: Deployed
    batch: Batch
    capacity: int | None = None  #: the most checks in this batch; the sample comes on top
    sample: int = 0
    seed: int = 0

    @cached_property
    def scored(self) -> Flags:
        """The rows that have a score, and any money that the rule needs."""
        return ~(np.isnan(self.batch.cases.score) | self.batch.cases.lacks_money)

    @cached_property
    def cases(self) -> Cases:
        """The scored rows alone."""
        return self.batch.cases if self.scored.all() else self.batch.cases.take(self.scored)

    @cached_property
    def _appraisal(self) -> Appraisal | None:
        valuation = self.policy.rule.valuation
        return None if valuation is None else valuation.appraise(self.cases)

    @cached_property
    def priority(self) -> Floats:
        """What the checks are ranked by, the highest first: the risk, or the value. NaN on an unscored row."""
        return spread(self.cases.risk if self._appraisal is None else self._appraisal.value, self.scored)

    @cached_property
    def _by_rule(self) -> NDArray[np.int8]:
        return spread(_MARK_OF.take(self.policy.rule.actions(self.cases, self._appraisal)), self.scored, Mark.UNSCORED)

    @cached_property
    def queue(self) -> Indices:
        """The positions of the rows that the rule would check, by rank. Equal ones keep the data's order."""
        wanted = np.flatnonzero(self._by_rule == Mark.CHECK)
        return wanted[np.argsort(-self.priority[wanted], kind="stable")]

    @cached_property
    def checks(self) -> int:
        """How many of the queue fit the capacity. Equal scores are never split, so a tie fits whole or not at all."""
        if self.capacity is None or self.capacity >= len(self.queue):
            return len(self.queue)
        ranked = self.priority[self.queue]
        return int(np.count_nonzero(ranked > ranked[self.capacity]))

    @cached_property
    def unchecked(self) -> Indices:
        """The positions that the sample is drawn from: the cases that are passed, blocked or over capacity."""
        others = self.scored.copy()
        others[self.queue[: self.checks]] = False
        return np.flatnonzero(others)

    @cached_property
    def sampled(self) -> Indices:
        """The positions of the sample."""
        return self.unchecked[draw(self.sample, len(self.unchecked), self.seed)]

    @property
    def sample_weight(self) -> float:
        """How many cases each sampled one stands for."""
        return len(self.unchecked) / len(self.sampled) if len(self.sampled) else 1.0

    @cached_property
    def marks(self) -> NDArray[np.int8]:
        marks = self._by_rule.copy()
        marks[self.queue[self.checks :]] = Mark.OVER_CAPACITY
        marks[self.sampled] = Mark.SAMPLE
        return marks

    @cached_property
    def counts(self) -> dict[Mark, int]:
        return dict(zip(Mark, np.bincount(self.marks, minlength=len(Mark)).tolist(), strict=True))

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """The added columns of numbers, by heading. NaN is a blank."""
        rank, weight = np.full(len(self.scored), np.nan), np.ones(len(self.scored))
        rank[self.queue] = np.arange(1, len(self.queue) + 1)
        weight[self.sampled] = self.sample_weight
        figures = {"ec_rank": rank, "ec_weight": weight}
        if self._appraisal is not None:
            figures |= {"ec_chance": spread(self._appraisal.chance, self.scored), "ec_value": self.priority}
        return figures


def refuse_work_list(headings: Iterable[object], where: object) -> None:
    """New actions would wipe out the record of which cases were checked, and which were drawn at random."""
    headings = list(headings)
    if taken := [name for name in ADDED if matches(name, headings)]:
        raise ErrorCostError.of("policy_errors.already_applied", where=where, columns=taken)
