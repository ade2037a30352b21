"""A sentence and its references for each statistical method.

The code that runs a method adds it to its result, so a report lists just what was run.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

_TOPICS = ("areas", "errors", "intervals", "tests", "thresholds", "rates", "calibration", "rows")


@dataclass(frozen=True)
class Method:
    """One sentence of a paper's methods section."""

    topic: str
    text: str
    references: tuple[str, ...] = ()  # each as "Authors (year). Title. Journal"

    def filled(self, **values: object) -> "Method":
        """The method with its blanks filled in."""
        return replace(self, text=self.text.format(**values))


def in_order(methods: Iterable[Method]) -> tuple[Method, ...]:
    """Each method once, in the order that a paper would give them."""
    return tuple(sorted(dict.fromkeys(methods), key=lambda method: _TOPICS.index(method.topic)))


AREA = Method(
    "areas",
    "Discrimination was measured by the area under the empirical ROC curve (Az, or AUC), with tied"
    " scores counted as one half.",
)
LOWER = Method("areas", "Lower values of {scores} were taken to indicate the positive class.")
CLASSES = Method(
    "areas",
    "Each class was scored against the rest, and the areas were averaged with equal weight.",
)
HAND_TILL = Method(
    "areas",
    "The pairwise measure of Hand and Till (2001) was also computed.",
    (
        "Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for"
        " multiple class classification problems. Machine Learning 45, 171–186",
    ),
)
LABELS = Method(
    "areas",
    "Each label was scored on the cases for which it was known, and the areas were averaged with"
    " equal weight, allowing for the cases that they share.",
)
PARTIAL_AREA = Method(
    "areas",
    "Partial areas up to a false positive rate of {max_fpr:g} were standardised as in McClish"
    " (1989), and their intervals were made as for whole areas.",
    (
        "McClish DK (1989). Analyzing a portion of the ROC curve. Medical Decision Making 9,"
        " 190–195",
    ),
)
BINORMAL = Method(
    "areas",
    "Binormal curves were fitted to the ranks by maximum likelihood, after Dorfman and Alf (1969).",
    (
        "Dorfman DD, Alf E (1969). Maximum-likelihood estimation of parameters of"
        " signal-detection theory and determination of confidence intervals: rating-method data."
        " Journal of Mathematical Psychology 6, 487–496",
    ),
)

DELONG = Method(
    "errors",
    "Standard errors followed DeLong et al. (1988).",
    (
        "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more"
        " correlated receiver operating characteristic curves: a nonparametric approach."
        " Biometrics 44, 837–845",
    ),
)
WEIGHTS = Method(
    "errors", "All estimates used the sampling weights, with Kish's effective sample sizes."
)
CLUSTERS = Method(
    "errors",
    "Each case's influence was summed within its cluster, after Obuchowski (1997), with a"
    " jackknife correction for unequal cluster sizes.",
    (
        "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. Biometrics 53,"
        " 567–578",
    ),
)

LOGIT_INTERVAL = Method(
    "intervals", "The {level} confidence intervals for areas were computed on the logit scale."
)
PLAIN_INTERVAL = Method(
    "intervals",
    "The {level} confidence intervals for areas were symmetric about the estimate and clipped to"
    " the range 0 to 1.",
)
NEWCOMBE = Method(
    "intervals",
    "For small samples and areas near 0 or 1, they were widened to contain the score interval of"
    " Newcombe (2006).",
    (
        "Newcombe RG (2006). Confidence intervals for an effect size measure based on the"
        " Mann–Whitney statistic. Part 2: asymptotic methods and evaluation. Statistics in"
        " Medicine 25, 559–573",
    ),
)

PAIRED_TEST = Method(
    "tests", "Areas were compared by DeLong's two-sided paired test on the cases that both had."
)
PAIRED_DEFAULT = Method(
    "tests",
    "The test and its interval used Student's t and allowed for skewness; where few cases were out"
    " of order, the variance was at least that expected from Newcombe (2006).",
    NEWCOMBE.references,
)
PAIRED_PARTS = Method("tests", "Paired tests of the same kind compared the {parts}.")
PAIRED_T = Method("tests", "The test used Student's t, for unequal weights or shared clusters.")
HOLM = Method(
    "tests",
    "The p-values were adjusted for {pairs} comparisons by the method of Holm (1979).",
    (
        "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian"
        " Journal of Statistics 6, 65–70",
    ),
)
GROUP_TEST = Method(
    "tests",
    "The area in each subgroup was compared by Welch's test with the size-weighted mean of"
    " the others on the logit scale, and flagged after a Bonferroni correction for all such tests.",
)
GROUP_RATES = Method(
    "tests",
    "Its sensitivity and specificity were compared with the others' by likelihood ratio tests with"
    " a continuity correction, under the same Bonferroni correction.",
)
UNPAIRED_TEST = Method(
    "tests", "The differences shown for groups have DeLong's unpaired test, without adjustment."
)
GATE = Method(
    "tests",
    "A model passed if the paired interval for its area minus the baseline's lay above the"
    " non-inferiority margin of {margin:g} below zero.",
)
GATE_FLOOR = Method(
    "tests",
    "Its lower limit also allowed for gross failures too rare to have been seen, by the rule of"
    " three.",
)

FIXED = Method("thresholds", "{whose} was fixed at {threshold}.")
YOUDEN = Method(
    "thresholds",
    "Thresholds were chosen to maximise the index of Youden (1950).",
    ("Youden WJ (1950). Index for rating diagnostic tests. Cancer 3, 32–35",),
)
TARGET = Method(
    "thresholds", "Thresholds were chosen to maximise {other} with a {rate} of at least {least}."
)
COST = Method(
    "thresholds",
    "Thresholds were chosen to minimise cost at {mix}, a false negative costing {ratio:g} times a"
    " false positive.",
)
TUNED = Method(
    "thresholds",
    "Thresholds were chosen on tuning data for each model that had scores there, and their rates"
    " measured on the test data.",
)
CROSS_VALIDATION = Method(
    "thresholds",
    "Where the same cases chose a threshold, its rates are apparent; out-of-sample rates came from"
    " stratified {folds}-fold cross-validation{clusters} (seed {seed}).",
)
REPEATS = Method("thresholds", "For small samples it was repeated {turns} times.")

_WILSON = (
    "Wilson EB (1927). Probable inference, the law of succession, and statistical inference."
    " Journal of the American Statistical Association 22, 209–212"
)
RATES = Method(
    "rates",
    "Rates have the intervals of Wilson (1927), and likelihood ratios the log intervals of Simel"
    " et al. (1991).",
    (
        _WILSON,
        "Simel DL, Samsa GP, Matchar DB (1991). Likelihood ratios with confidence: sample size"
        " estimation for diagnostic test studies. Journal of Clinical Epidemiology 44, 763–770",
    ),
)
EFFECTIVE_RATES = Method(
    "rates",
    "Rates have the intervals of Wilson (1927) at their effective sample sizes.",
    (_WILSON,),
)
AT_TARGET = Method(
    "rates",
    "The rate at a fixed sensitivity or specificity was read from the empirical curve. Its interval"
    " added in quadrature Wilson's limits and the curve's change over the sampling range of the"
    " fixed rate.",
)
CALIBRATION = Method(
    "calibration",
    "The calibration slope, and the intercept with the slope fixed at 1, came from logistic"
    " regression on the logit of the score, after Cox (1958). They and the log of observed over"
    " expected have Wald intervals, widened where the sandwich variance was larger.",
    (
        "Cox DR (1958). Two further applications of a model for binary regression. Biometrika 45,"
        " 562–565",
    ),
)
CLIPPED = Method("calibration", "Scores of exactly 0 or 1 were first moved inward by 0.000001.")
BAYES = Method(
    "rates", "Predictive values at a prevalence of {prevalence} followed from Bayes' rule."
)

LEFT_OUT = Method("rows", "Cases missing a label or a score were left out for that model only.")
UNSCORED_WORST = Method(
    "rows",
    "Where stated, a model's unscored cases were given the worst possible rank.",
)
