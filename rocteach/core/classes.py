"""Which of two classes is the positive one, when that is evident.

The alphabet, the row order and the size of the area never decide it.
"""

import re

# Pairs in which the second is positive only because the first is beside it.
_CODES = [{"0", "-1"}, {"f"}, {"n"}, {"-"}], ["1", "t", "y", "+"]

_POSITIVE = frozenset(
    """true yes positive pos present detected abnormal anomaly anomalous outlier malignant cancer
    tumor tumour disease diseased sick ill infected affected case event dead died death deceased
    relapse recurrence fraud fraudulent spam phishing malware malicious attack toxic default
    defaulted churn churned defect defective faulty signal""".split()  # noqa: SIM905
)
_NEGATIVE = frozenset(
    """false no negative neg absent undetected normal inlier benign healthy unaffected control
    alive none legit legitimate ham ok clean background noise""".split()  # noqa: SIM905
)


def canonical(label: object) -> str:
    """One spelling for a label, whatever its letter case, spacing or number format.

    >>> canonical(" Yes "), canonical("1.000e+00"), canonical(True)
    ('yes', '1', 'true')
    """
    text = " ".join(str(label).split()).casefold()
    if re.fullmatch(r"[+-]?\d+", text):
        return str(int(text))
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
        return repr(float(text) + 0.0).removesuffix(".0")
    return text


def evident_positive(first: object, second: object) -> int | None:
    """The position (0 or 1) of the positive label, or None if a person would have to ask.

    >>> evident_positive(0, 1), evident_positive("fraud", "ok"), evident_positive(1, 2)
    (1, 0, None)
    """
    a, b = canonical(first), canonical(second)
    votes = [_positive_beside(a, b), _positive_beside(b, a)]
    return votes.index(True) if sum(votes) == 1 else None


def _positive_beside(label: str, other: str) -> bool:
    negatives, positives = _CODES
    if label in positives:
        return other in negatives[positives.index(label)]
    negated = re.fullmatch(rf"(no|not|non)[ _-]?{re.escape(label)}", other) is not None
    if label in _NEGATIVE:
        return False
    return negated or (label in _POSITIVE and other in _NEGATIVE)
