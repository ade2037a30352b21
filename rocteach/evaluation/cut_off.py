"""A threshold as a rule in the user's own units."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from rocteach.core.curve import Curve
from rocteach.wording import shorten

NOTHING = "nothing called positive"


@dataclass(frozen=True)
class CutOff:
    """A threshold on a named score.

    >>> cut_off = CutOff("risk", lower=False, value=0.3512, digits="0.35")
    >>> cut_off.rule(), cut_off.bound, cut_off.cleared()
    ('risk ≥ 0.35', '≥ 0.35', 'risk < 0.35')
    """

    score: str = ""
    lower: bool = False
    value: float = math.nan  # NaN when nothing is called positive
    digits: str = ""  # the value as it is printed, and then empty

    @classmethod
    def at(cls, curve: Curve, point: int, score: str, tested: Curve | None = None) -> "CutOff":
        """The cut-off at one of a curve's points, perhaps for use on other, `tested` cases."""
        if point == 0:
            return cls(score, curve.lower)
        value = curve.scores.item(point - 1) + 0  # which turns −0.0 into 0.0
        return cls(score, curve.lower, value, threshold_text(curve, point, tested))

    def point_on(self, curve: Curve) -> int:
        """Which of a curve's points it gives."""
        return curve.index(self.value) if self.digits else 0

    @property
    def bound(self) -> str:
        """The scores that it calls positive."""
        return f"{'≤' if self.lower else '≥'} {self.digits}" if self.digits else NOTHING

    @property
    def opposite(self) -> str:
        """The scores that it calls negative."""
        return f"{'>' if self.lower else '<'} {self.digits}" if self.digits else "every case"

    def __str__(self) -> str:
        return f"{self.score} {self.bound}" if self.digits else self.bound

    def rule(self, width: int = 120) -> str:
        """`bound` after the score's name, which is cut short if it is long."""
        return f"{shorten(self.score, width)} {self.bound if self.digits else f'({NOTHING})'}"

    def cleared(self, width: int = 120) -> str:
        """The same for `opposite`."""
        return f"{shorten(self.score, width)} {self.opposite}" if self.digits else self.opposite


def threshold_text(curve: Curve, index: int, tested: Curve | None = None) -> str:
    """The threshold at a point, with as few digits as still give exactly that point's counts.

    If it is `tested` on other cases, the digits give the same counts there too.
    """
    score = curve.scores[index - 1]
    if curve.scores.dtype.kind != "f" or math.isinf(score):
        return str(score)
    exact = Decimal(str(score))
    for digits in range(max(3, exact.adjusted() + 1) if exact.adjusted() < 15 else 3, 18):
        # Rounding toward the negative side keeps this score on the positive side.
        short = Context(digits, ROUND_CEILING if curve.lower else ROUND_FLOOR).plus(exact)
        if tested and tested.index(float(short)) != tested.index(score.item()):
            continue
        if index == len(curve.scores) or curve.excludes(float(short), index):
            return repr(float(short) + 0.0).removesuffix(".0")
    return str(score.item() if tested else score)
