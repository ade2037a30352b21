"""What a column's name says about its role. Every word that the role rules know is here."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TRUE = _set("true truth actual actuals gold gt groundtruth observed obs reference ytrue real")
_LABEL = _set("label labels target targets outcome diagnosis y class classes")
_MAYBE_LABEL = _set("status response result species event answer solution")
_FILLER = _set("the is of ground standard test val valid validation value values name id binary")
_PREDICTED = _set("pred preds predict predicted prediction predictions hat yhat ypred estimate")
_PROBABILITY = _set("p pr prob probs proba probas probability probabilities posterior phat")
_SCORE = _set("""score scores logit logits output outputs risk confidence conf decision margin
    rating similarity likelihood softmax oof""")
_MODEL = _set("""model models classifier clf baseline ensemble logistic logreg regression lr glm
    lasso forest rf tree boosting xgb xgboost lgbm lightgbm catboost gbm svm svc knn bayes nb lda
    mlp nn net network cnn resnet bert""")
_IDENTIFIER = _set("""id ids idx index uid uuid guid key rowname rownames rowid mrn filename path
    unnamed date time timestamp version""")
_NUMBERING = _set("""row rows no nr num number obs case patient subject sample participant record
    image file name person""")
_FOLD = _set("fold folds kfold resample")
_COUNT = _set("count counts n freq frequency cnt ncases")
_WEIGHT = _set("weight weights wt wgt w")
_TRAIT = _set("""sex gender age site centre center hospital split set partition year race
    ethnicity region cohort batch seed epoch repeat run male female smoker usage""")
_INCIDENTAL = _set("""threshold cutoff correct loss error err residual std sd se var variance lower
    upper entropy ms seconds size type""")
_FEATURE = _set("x f v feat feature features var pc dim")
_RATES = [
    ("fpr", "tpr"),
    ("falsepositiverate", "truepositiverate"),
    ("specificity", "sensitivity"),
    ("specificities", "sensitivities"),
    ("1specificity", "sensitivity"),
    ("fpr", "sensitivity"),
    ("spec", "sens"),
]


@lru_cache(maxsize=2**15)
def words(name: str) -> tuple[str, ...]:
    """A name's words and numbers, in lower case.

    >>> words("PassengerId"), words(".pred_Class1")
    (('passenger', 'id'), ('pred', 'class', '1'))
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", name)
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


def _has(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


def _only(name: str, vocabulary: frozenset[str], others: frozenset[str] = frozenset()) -> bool:
    return _has(name, vocabulary) and all(w in vocabulary or w in others for w in words(name))


def truth_rank(name: str) -> int:
    """How plainly a name says that it is the truth: 3 at most, and 0 for not at all.

    >>> [truth_rank(name) for name in ("y_true", "label", "tumour_label", "pred_label")]
    [3, 2, 1, 0]
    """
    if is_output(name):
        return 0
    if _only(name, _TRUE, _LABEL | _MAYBE_LABEL | _FILLER):
        return 3
    if _only(name, _LABEL, _FILLER):
        return 2
    partly = _has(name, (_TRUE | _LABEL) - {"y", "class", "real", "reference"})
    return int(partly or _only(name, _MAYBE_LABEL, _FILLER))


def is_output(name: str) -> bool:
    """Whether a name says that a model made the column: a score, or a predicted class."""
    return _has(name, _PREDICTED | _PROBABILITY | _SCORE)


def is_score(name: str) -> bool:
    return is_output(name) or is_model(name)


def is_prediction(name: str) -> bool:
    """Whether a name rules out the truth, as `pred` does and `high_risk` or `output` does not."""
    return _has(name, _PREDICTED | _PROBABILITY | {"score"}) or is_model(name)


def is_incidental(name: str) -> bool:
    """Whether a column is about a score without being one: `prob_std`, `threshold`."""
    return not _INCIDENTAL.isdisjoint(words(name)[-1:])


def is_probability(name: str) -> bool:
    return _has(name, _PROBABILITY | _PREDICTED | {"class"})


def is_confidence(name: str) -> bool:
    """Whether a name is one that tools give to the probability of the predicted class."""
    top = _has(name, _set("max top")) and is_output(name)
    return top or words(name) == ("prediction", "score") or _has(name, _set("confidence conf"))


def is_model(name: str) -> bool:
    return _has(name, _MODEL) or re.fullmatch(r"[cm][ _]?\d\d?", name, re.I) is not None


def lists_models(name: str) -> bool:
    """Whether a column would say which model each row belongs to."""
    return _only(name, _set("model classifier algorithm learner"), _FILLER)


def is_identifier(name: str) -> bool:
    if is_output(name) or _has(name, _MODEL):
        return words(name)[-1] in _IDENTIFIER - {"index"}
    return _has(name, _IDENTIFIER - {"index", "time"}) or _only(name, _IDENTIFIER | _NUMBERING)


def names_subjects(name: str) -> bool:
    """Whether a column would say whom or what each row is about, as `id` and `patient` do."""
    subjects = _set("id uid uuid mrn patient subject participant person")
    return (
        _has(name, subjects)
        and is_identifier(name)
        and not _has(name, _TRAIT | _FOLD | _MODEL | _LABEL)
    )


def is_training(value: str) -> bool:
    return value.strip().casefold() in ("train", "training")


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"(column|unnamed:) \d+", name, re.I) is not None


def is_fold(name: str) -> bool:
    return _only(name, _FOLD, _set("cv k id idx index no nr num number test outer"))


def is_count(name: str) -> bool:
    counted = _set("of cases rows patients obs samples star total")
    return _only(name, _COUNT, counted) or words(name) in (("cases",), ("count", "1"))


def is_weight(name: str) -> bool:
    return _only(name, _WEIGHT, _set("sample sampling survey case class row"))


def is_bookkeeping(name: str) -> bool:
    return is_fold(name) or is_count(name) or is_weight(name) or is_incidental(name)


def is_trait(name: str) -> bool:
    """Whether a name describes the case or the run, as sex and site do."""
    return _only(name, _TRAIT, _set("is years yrs patient at"))


def is_feature(name: str) -> bool:
    """Whether a name is that of a numbered input, such as `x1` or `feature_12`."""
    parts = words(name)
    return len(parts) == 2 and parts[0] in _FEATURE and parts[1].isdecimal()


def is_heading(cell: str) -> bool:
    """Whether a cell is a usual name for a column, rather than a usual value."""
    known = _TRUE | _LABEL | _PREDICTED | _PROBABILITY | _SCORE | {"id"}
    return len(cell) < 40 and _only(cell, known) and cell.lower() not in ("true", "y", "real")


def is_curve(names: list[str]) -> bool:
    """Whether the names are a ROC curve's two axes."""
    joined = {"".join(words(name)) for name in names}
    return any(across in joined and up in joined for across, up in _RATES)


def model_words(name: str) -> set[str]:
    """The words that say whose output a column is: rf, for both `rf_pred` and `rf_score`."""
    return set(words(name)) - _PREDICTED - _PROBABILITY - _SCORE - _LABEL


def is_row_number(name: str) -> bool:
    return is_unnamed(name) or _only(name, _set("row rowname rownames index idx level"), _set("0"))
