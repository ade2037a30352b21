"""From a table to an evaluation."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocteach.core.sample import tally
from rocteach.core.sweep import each
from rocteach.errors import InputError
from rocteach.evaluation.answer import answer
from rocteach.evaluation.findings import findings
from rocteach.evaluation.models import assess
from rocteach.evaluation.pairs import compare_all
from rocteach.evaluation.results import Data, Evaluation
from rocteach.evaluation.scored import in_fixed_order
from rocteach.options import THRESHOLD_RULES, Options, flag
from rocteach.tables.cases import Cases
from rocteach.wording import listing, printable, quote


def evaluate(data: Any, **options: Any) -> Evaluation:
    """Evaluate the models in a table of labels and scores.

    `data` is a path, a pandas or polars frame, or a dict of columns. The options are those of
    `rocteach report`, with underscores: `label`, `score`, `by`, `min_specificity` and so on.

    >>> results = evaluate({"label": [0, 1, 0, 1], "score": [0.2, 0.6, 0.65, 0.9]})
    >>> results.models[0].auc.value
    0.75
    """
    from rocteach.tables.load import load_cases

    chosen = Options.of(options)
    return evaluate_cases(_prepared(load_cases(data, chosen), chosen), chosen)


def _prepared(cases: Cases, options: Options) -> Cases:
    for_two_classes = (*THRESHOLD_RULES, "prevalence", "max_fpr")
    misplaced = [flag(name) for name in for_two_classes if getattr(options, name) is not None]
    if cases.multiclass and misplaced:
        raise InputError(
            f"{printable(cases.name)}: {listing(misplaced)} needs one positive class, and this"
            f" table scores {listing(map(quote, cases.classes))}. Add --positive with one of them."
        )
    # One model on independent cases is read from whole counts alone, which no order can change.
    plain = len(cases.models) == 1 and cases.weights is None and cases.cluster is None
    return cases if plain and not cases.multiclass else in_fixed_order(cases)


def evaluate_cases(cases: Cases, options: Options) -> Evaluation:
    """`evaluate`, once it is known which column is what."""
    assessed = each(lambda model: assess(cases, model, options), cases.models, len(cases.truth))
    models, entrants = zip(*assessed, strict=True)
    leader = max(models, key=lambda model: model.auc.value).name
    comparisons = compare_all(cases, entrants, leader, options) if len(models) > 1 else ((), ())
    evaluation = Evaluation(_data(cases), options, models, *comparisons)
    return replace(evaluation, answer=answer(evaluation), findings=findings(evaluation))


def _data(cases: Cases) -> Data:
    if cases.counts is None and not cases.multiclass:
        sizes = [int(np.count_nonzero(cases.truth == k)) for k in (0, 1)]
    else:
        sizes = tally(
            cases.truth.astype(np.intp) + 1, cases.counts, len(cases.classes) + 1
        ).tolist()[1:]
    labelled = np.bincount(cases.cluster.codes[cases.truth >= 0]) if cases.cluster else None
    return Data(
        name=cases.name,
        rows=len(cases.truth),
        label=cases.label,
        positive=None if cases.multiclass else cases.classes[1],
        class_sizes=dict(zip(cases.classes, sizes, strict=True)),
        sha256=cases.checksum,
        assumptions=cases.assumptions,
        by=cases.by.column if cases.by else None,
        fold=cases.fold.column if cases.fold else None,
        clusters=None if labelled is None else int(np.count_nonzero(labelled)),
        notes=cases.findings,
    )
