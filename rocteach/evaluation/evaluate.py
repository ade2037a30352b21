"""From a table to an evaluation."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rocteach.errors import InputError
from rocteach.evaluation import methods
from rocteach.evaluation.assess import assess
from rocteach.evaluation.contest import contest
from rocteach.evaluation.gates import gates
from rocteach.evaluation.methods import Method
from rocteach.evaluation.results import Data, Evaluation
from rocteach.evaluation.row_order import in_fixed_order
from rocteach.evaluation.rules import rule_of
from rocteach.evaluation.threads import each
from rocteach.evaluation.verdict.answer import answer
from rocteach.evaluation.verdict.findings import findings
from rocteach.evaluation.verdict.gates import gate_text
from rocteach.options import NONE, THRESHOLD_RULES, Options, flag
from rocteach.tables.cases import Cases
from rocteach.tables.from_python import table_of_arrays
from rocteach.wording import listing, printable, quote


def evaluate(
    data: Any = None, scores: Any = None, *, labels: Any = None, **options: Any
) -> Evaluation:
    """Evaluate the models in a table, or some labels and their scores.

    A table is a path, a pandas or polars frame, or a dict of columns. `scores` is one model's, or
    a dict of models. The options are those of `rocteach report`, with underscores: `label`,
    `score`, `by`, `min_specificity` and so on.

    >>> evaluate([0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9]).models[0].auc.value
    0.75
    """
    from rocteach.tables.load import load_cases

    if (data is None) == (labels is None) or (labels is not None and scores is None):
        raise InputError("Give either evaluate(table) or evaluate(labels, scores).")
    if scores is not None:
        data, options = table_of_arrays(data if labels is None else labels, scores, options)
    chosen = Options.of(options)
    return evaluate_cases(load_cases(data, chosen), chosen)


def evaluate_cases(cases: Cases, options: Options) -> Evaluation:
    """`evaluate`, once it is known which column is what."""
    _check_options(cases, options)
    if cases.tuning and (cases.kind == "multiclass" or _all_fixed(cases, options)):
        split = cases.split and replace(cases.split, tune=None)
        cases = replace(cases, tuning=None, split=split)  # there is no threshold to choose
    cases, rule = in_fixed_order(cases), rule_of(options)
    models = tuple(each(lambda model: assess(cases, model, rule), cases.models, len(cases.truth)))
    compared, judged = contest(cases, models, options), tuple(gates(cases, models, options))
    used = [*_design(cases), *compared.methods]
    used += [method for model in models for method in model.methods]
    used += [method for gate in judged for method in gate.methods]
    found = Evaluation(_data(cases), options, rule, models, compared, methods.in_order(used))
    found = replace(found, gates=tuple(replace(g, text=gate_text(found, g)) for g in judged))
    return replace(found, answer=answer(found), findings=findings(found))


def _check_options(cases: Cases, options: Options) -> None:
    name, tuned = printable(cases.name), options.tune_on not in (None, NONE)
    for_two_classes = (*THRESHOLD_RULES, "prevalence", "max_fpr", *(["tune_on"] if tuned else []))
    misplaced = [flag(one) for one in for_two_classes if getattr(options, one) not in (None, ())]
    if cases.kind == "multiclass" and misplaced:
        raise InputError(
            f"{name}: {listing(misplaced)} needs one positive class, and this"
            f" table scores {listing(map(quote, cases.classes))}. Add --positive with one of them."
        )
    if tuned and _all_fixed(cases, options):
        raise InputError("--threshold leaves --tune-on nothing to choose. Give only one of them.")


def _all_fixed(cases: Cases, options: Options) -> bool:
    """Whether the user gave every threshold."""
    given, models = options.fixed.keys(), {model.name for model in cases.models}
    labels_given = cases.kind == "multilabel" and given >= set(cases.classes)
    return None in given or given >= models or labels_given


def _design(cases: Cases) -> Iterator[Method]:
    """The methods that hold for every result from these cases."""
    yield from (methods.AREA, methods.DELONG)
    if lower := [quote(model.name) for model in cases.models if model.lower]:
        yield methods.LOWER.filled(scores=listing(lower))
    if cases.weights is not None:
        yield methods.WEIGHTS
    if cases.cluster:
        yield methods.CLUSTERS


def _data(cases: Cases) -> Data:
    labelled, clusters = cases.labelled, None
    by = tuple(factor.column for factor in cases.by)
    if cases.cluster:
        clusters = int(np.count_nonzero(np.bincount(cases.cluster.codes[labelled])))
    return Data(
        name=cases.name,
        rows=len(cases.truth),
        label=cases.label,
        kind=cases.kind,
        positive=cases.classes[1] if cases.kind == "binary" else None,
        class_sizes={name: cases.count(cases.members(k)) for k, name in enumerate(cases.classes)},
        sha256=cases.checksum,
        assumptions=cases.assumptions,
        row_notes=cases.row_notes,
        split=cases.split,
        by=by[0] if len(by) == 1 else by or None,
        time=cases.time.column if cases.time else None,
        baseline=cases.baseline,
        fold=cases.fold.column if cases.fold else None,
        count=cases.count_column,
        weight=cases.weight_column,
        cluster=cases.cluster.column if cases.cluster else None,
        clusters=clusters,
        labelled=cases.count(labelled),
        notes=cases.findings,
    )
