"""The course's terms: each one's meaning in Markdown, and the lesson that introduces it."""

TERMS = {
    "Accuracy": (r"The share of all calls that are right: $(a + d) / (a + b + c + d)$, C.2.", 1),
    "Apparent rate": ("A rate measured on the cases that were used to choose the threshold.", 9),
    "Az, or AUC": (
        (
            "The area under the ROC curve. It is the chance that a random positive outscores a"
            " random negative, with a tie counting half."
        ),
        5,
    ),
    "Binormal model": ("The assumption that each class's scores are normally distributed.", 5),
    "Bootstrap": ("Imitating new samples by redrawing one's own cases, with replacement.", 6),
    "Calibration": ("How well the risks that a model states match what then happens.", 5),
    "Chance diagonal": ("The line TPR = FPR, on which every guesser is expected to lie.", 3),
    "Classifier": ("Anything that sorts cases into classes.", 1),
    "Confidence band": (
        (
            "A confidence interval for a curve's height. A pointwise band holds at each false"
            " positive rate, and not for the whole curve at once."
        ),
        9,
    ),
    "Confidence interval": (
        (
            "The range of true values that fit a sample. A 95% interval is made by a method that "
            "catches the true value in about 95% of samples."
        ),
        6,
    ),
    "Confusion matrix": (
        (
            "The counts of cases by truth (rows) and call (columns): $a$ true positives, $b$ false "
            "negatives, $c$ false positives and $d$ true negatives."
        ),
        1,
    ),
    "Convex hull": ("The shape of a string pulled tight over a curve.", 8),
    "Cross-validation": (
        (
            "Splitting the cases into folds, and scoring each fold with what was learnt from the"
            " others."
        ),
        9,
    ),
    "DeLong's test": ("A test of the gap between two areas that come from the same cases.", 6),
    "Dominate": ("To have a curve that is higher somewhere, and lower nowhere.", 6),
    "False negative rate (FNR)": ("The share of positives missed: $b / (a + b)$, C.6.", 1),
    "False positive rate (FPR)": (
        "The share of negatives that raise a false alarm: $c / (c + d)$, C.5.",
        1,
    ),
    "Held-out cases": ("Cases kept out of training, to stand in for new ones.", 7),
    "Leak": ("An input that gives the label away, and would not be known in real use.", 9),
    "Macro mean": ("The plain mean of the classes' one-vs-rest areas.", 7),
    "One-vs-rest": ("Treating one class as positive, and all the others as negative.", 7),
    "p-value": ("The chance of a result at least this extreme if there were no difference.", 6),
    "Partial area": ("The area under the curve up to a chosen false positive rate.", 6),
    "Positive class": ("The kind of case that is being looked for, be it good or bad.", 1),
    "Precision": ("The share of the cases called positive that are: $a / (a + c)$, C.7.", 1),
    "Prevalence": ("The share of cases that are truly positive.", 1),
    "Recall": ("Another name for the true positive rate.", 1),
    "ROC curve": ("The path of a score's point as its threshold runs from high to low.", 4),
    "ROC graph": ("The square with FPR across and TPR up, in which (0,1) is perfect.", 2),
    "Score": ("A number for each case, where higher means more likely to be positive.", 4),
    "Sensitivity": ("Another name for the true positive rate.", 1),
    "Specificity": ("Another name for the true negative rate.", 1),
    "Standard error (SE)": ("The standard deviation of an estimate from sample to sample.", 6),
    "Threshold": ("The score at or above which a case is called positive.", 4),
    "Tie": ("Cases with equal scores. A tie between the classes draws a slope.", 4),
    "True negative rate (TNR)": ("The share of negatives cleared: $d / (c + d)$, C.4.", 1),
    "True positive rate (TPR)": ("The share of positives found: $a / (a + b)$, C.3.", 1),
    "Youden's threshold": ("The one whose point is highest above the diagonal.", 8),
}
