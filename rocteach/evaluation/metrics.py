"""An evaluation's main numbers as a flat dict, for an experiment tracker."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rocteach.evaluation.results import Evaluation, Result

_RATES = {"sensitivity": "tpr", "specificity": "tnr", "precision": "precision", "npv": "npv"}


def metrics(evaluation: "Evaluation") -> dict[str, float]:
    """Keys such as `auc` and `auc_low`, under `MODEL/` if there are several models."""
    models = evaluation.models
    prefixes = _keys(model.name for model in models) if models[1:] else {models[0].name: ""}
    found = {prefixes[m.name] + key: value for m in models for key, value in _numbers(m)}
    for gate in evaluation.gates:
        found[f"{prefixes[gate.model]}{gate.kind.replace('-', '_')}_passed"] = gate.passed
    for gate in evaluation.baseline_gates:
        found[f"{prefixes[gate.model]}baseline_difference"] = gate.difference
    flat: dict[str, Any] = {}
    for key, value in found.items():
        if hasattr(value, "low"):
            flat |= {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
        elif value is not None:
            flat[key] = value
    return {key: float(value) for key, value in flat.items() if math.isfinite(value)}


def _numbers(result: "Result") -> Iterator[tuple[str, Any]]:
    for name in ("auc", "cases", "positives", "negatives", "average_precision", "brier"):
        yield name, getattr(result, name)
    yield "at_target", result.at_target
    yield "partial_auc", result.partial_auc and result.partial_auc.standardised
    yield "binormal_auc", result.binormal and result.binormal.auc
    if fit := result.calibration:
        for name in ("slope", "intercept", "observed_expected"):
            yield f"calibration_{name}", getattr(fit, name)
    if point := result.operating_point:
        yield from ((name, getattr(point, rate)) for name, rate in _RATES.items())
        yield from ((name, getattr(point, name)) for name in ("threshold", "tp", "fn", "fp", "tn"))
    prefixes = _keys(part.name for part in result.classes)
    for part in result.classes:
        yield from ((f"class/{prefixes[part.name]}{key}", value) for key, value in _numbers(part))


def _keys(names: Iterable[str]) -> dict[str, str]:
    """A distinct prefix for each name, in the few characters that every tracker takes."""
    found: dict[str, str] = {}
    for name in names:
        key = re.sub(r"[^\w-]+", "_", name)[:80] or "_"
        while f"{key}/" in found.values():
            key += "_"
        found[name] = f"{key}/"
    return found
