"""The random sample of unchecked cases, which keeps recall measurable: how it is drawn, and how large to make it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from errorcost.core.cases import Indices
from errorcost.decision.monitoring.promise import Promise

#: Finding this many missed cases gives their number to within about a third (one standard error).
ENOUGH_FINDS = 10
#: Where the rate of misses is not known: if none turns up among this many, it is very likely below 1%.
UNINFORMED_SIZE = 300
#: No more than one unchecked case in so many is suggested. Samples add up from batch to batch.
AT_MOST_ONE_IN = 10


def draw(size: int, among: int, seed: int) -> Indices:
    """So many of the positions below ``among``, rising, each as likely as any other.

    Each position gets a lot from the SplitMix64 generator, and the lowest lots are drawn. That is whole-number
    arithmetic, and no two lots are equal, so the draw is the same on any machine. NumPy's own generators do not promise
    that from one version to the next.

    >>> draw(3, among=10, seed=0).tolist()
    [2, 4, 6]
    """
    if size >= among or not size:
        return np.arange(min(size, among))
    lots = np.arange(1, among + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots ^= lots >> np.uint64(shift)
        lots *= np.uint64(factor)
    lots ^= lots >> np.uint64(31)
    return np.flatnonzero(lots < np.partition(lots, size)[size])


class Suggestion(NamedTuple):
    size: int
    miss_rate: float | None  #: the share of missed cases to expect in it; None where the policy's figures cannot say


def suggest(unchecked: int, promise: Promise | None) -> Suggestion:
    """A sample size for a batch with so many unchecked cases."""
    most = math.ceil(unchecked / AT_MOST_ONE_IN)
    if promise is None or not (missed := promise.counts.get("missed")):
        return Suggestion(min(UNINFORMED_SIZE, most), None)
    miss_rate = missed / (promise.counts["cases"] - promise.counts["checks"])
    return Suggestion(min(math.ceil(ENOUGH_FINDS / miss_rate), most), miss_rate)
