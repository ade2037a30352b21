"""The tables of areas: the scorecard, and the areas of models, classes and folds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Cell, Table
from rocteach.views.cells import (
    LONGEST_NAME,
    TITLES,
    Cells,
    area_and_interval,
    area_cell,
    estimate_of,
    rate_cell,
    rate_cells,
    tabulate,
    target_cells,
)
from rocteach.wording import amount, decimal, given_percent, listing, shorten


def scorecard(evaluation: Evaluation) -> Table:
    """A row for each model: its area, its threshold, and the rates there."""
    shown = listings.models(evaluation, listings.MOST_ROWS)
    repeated, rows = _given_at_target(evaluation, shown.results), []
    for model in shown.results:
        cells = {_area_title(model): area_cell(model.auc), **_threshold(model, model, targets=True)}
        if (point := model.operating_point) and (use := point.at_prevalence):
            heading = f"Precision at {given_percent(use.prevalence)} prevalence"
            cells[heading] = rate_cell(model, use.precision)
        cells.pop(repeated, None)
        role = " (baseline)" if model.name == evaluation.data.baseline else ""
        rows.append((model.name + role, cells))
    caption = " ".join(_about_scorecard(evaluation, shown.results))
    return tabulate("Model", rows, caption + shown.note)


def _about_scorecard(evaluation: Evaluation, models: Sequence[Result]) -> Iterator[str]:
    yield f"The scorecard, with {say.level(evaluation)} intervals."
    if models[0].at_targets:
        yield "The interval at a target allows for not knowing where its cut-off lies."
    if models[0].between:
        yield "The threshold is the one that rules out."
    if any(point.tuning for model in models for point in model.points):
        yield f"Thresholds were chosen on {say.tuning_rows(evaluation)}."
    if chose := [say.name(m) for m in models if m.points and m.points[0].out_of_sample]:
        whose = "" if len(chose) == len(models) else f" of {listing(chose)}"
        yield f"The rates{whose} are apparent, as these cases chose the threshold."


def _given_at_target(evaluation: Evaluation, models: Sequence[Result]) -> str:
    """The title of a rate that reads the same at every model's threshold as at its target."""
    if not (target := evaluation.rule.target):
        return ""
    other = "tnr" if target[0] == "tpr" else "tpr"
    same = (
        m.at_target and rate_cell(m, m.at_target).value == rate_cell(m, estimate_of(m, other)).value
        for m in models
    )
    return TITLES[other] if all(same) else ""


def _area_title(model: Result) -> str:
    return "Macro Az (AUC)" if model.classes else "Az (AUC)"


def _threshold(result: Result, sized: Result, targets: bool = False) -> Cells:
    """A result's threshold and its rates there, to the digits that `sized` deserves."""
    if not (point := result.operating_point):
        return {}
    aimed = target_cells(result) if targets else {}
    return {"Threshold": point.cut_off.bound, **aimed, **rate_cells(sized, point)}


def areas_table(evaluation: Evaluation) -> Table:
    """Each model's area, in the order of their ranking."""
    any_dropped = any(model.dropped for model in evaluation.models)
    any_worst = any(model.auc_unscored_worst for model in evaluation.models)

    def cells(model: Result) -> Cells:
        return {
            "Rows": amount(model.rows or 0),
            "Left out": amount(model.dropped or 0) if any_dropped else None,
            **area_and_interval(_area_title(model), model.auc, say.level(evaluation)),
            "SE": decimal(model.area.se, say.area_places(model.auc) + 1),
            "Micro": None if model.micro is None else decimal(model.micro),
            "Hand–Till": area_cell(model.hand_till) if model.hand_till else None,
            "Unscored ranked worst": area_cell(model.auc_unscored_worst or model.auc)
            if any_worst
            else None,
        }

    caption = "Area under the curve, with DeLong's standard error (SE)."
    if evaluation.data.kind != "binary":
        many = say.class_noun(evaluation)[1]
        caption = f"Areas over all the {many}, with the standard error (SE) of the macro mean."
    if any_worst:
        caption += " The required area is judged with unscored cases ranked at the worst place."
    if not evaluation.contest.same_rows:
        caption += " Each area is for the model's own rows, but the order is by shared rows."
    return listings.models(evaluation).table(cells, caption)


def class_table(evaluation: Evaluation, model: Result) -> Table:
    """One model's area for each class or label."""
    noun = say.class_noun(evaluation)[0]
    caption = f"Each {noun}'s area, with its {say.level(evaluation)} interval."
    if model.at_thresholds:
        caption += " Cases are those that have the label. The rates are at its threshold."
    if any(part.between for part in model.classes):
        caption += " That is the one that rules out."
    shown = listings.classes(evaluation, model)

    def cells(part: Result) -> Cells:
        at_threshold = _threshold(part, shown.smallest)
        return {"Cases": amount(part.cases), "Az (AUC)": area_cell(part.auc), **at_threshold}

    return shown.table(cells, caption)


def fold_table(evaluation: Evaluation) -> Table:
    """The leading models' areas in each fold, then their mean and spread, and the pooled area."""
    models = listings.models(evaluation, listings.MOST_LINES)
    folds = listings.parts("Fold", models.results[0].folds)
    in_fold: dict[str, dict[str, Cell | None]] = {fold.name: {} for fold in folds.results}
    over_all: dict[str, dict[str, Cell]] = defaultdict(dict)
    roomy, same_rows = len(models.results) <= 2, evaluation.contest.same_rows

    def area(result: Result) -> Cell:
        return area_cell(result.auc) if roomy else decimal(result.auc.value)

    for model in models.results:
        assert model.fold_spread is not None
        name = shorten(model.name, LONGEST_NAME)
        title, cases = f"Az of {name}", "Cases" if same_rows else f"Cases of {name}"
        for fold in (fold for fold in model.folds if fold.name in in_fold):
            size = amount(fold.cases) if same_rows or roomy else None
            in_fold[fold.name] |= {cases: size, title: area(fold)}
        over_all["Mean of folds"][title] = decimal(model.fold_spread.mean)
        over_all["Standard deviation"][title] = decimal(model.fold_spread.sd)
        over_all["Pooled"][title] = area(model)
    own = "" if same_rows else " Each is for the model's own rows."
    intervals = f", with {say.level(evaluation)} intervals" if roomy else ""
    caption = f"Az (AUC) in each fold{intervals}.{own}{models.note}{folds.note}"
    return tabulate("Fold", [*in_fold.items(), *over_all.items()], caption)
