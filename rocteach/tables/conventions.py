"""What a name says, by convention. Every word that the reader knows is here.

Values decide which columns could have a role. A name only chooses among those.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache


@lru_cache(maxsize=2**16)
def words(name: str) -> tuple[str, ...]:
    """A name's words and numbers, in lower case.

    >>> words("PassengerId"), words(".pred_Class1")
    (('passenger', 'id'), ('pred', 'class', '1'))
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", name[-200:])
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


def _whole(pattern: str) -> Callable[[str], bool]:
    """A test of a whole name, written as its words with a space between each."""
    compiled = re.compile(pattern)
    return lambda name: compiled.fullmatch(" ".join(words(name))) is not None


def _part(pattern: str) -> Callable[[str], bool]:
    """A test of whether a name holds one of these words."""
    return _whole(f"(.* )?({pattern})( .*)?")


_LABEL = "labels?|targets?|y|class(es)?|outcome|diagnosis"
_TRUE = "true|truth|actuals?|obs|observed|gt|groundtruth|ytrue"
_PREDICTED = "preds?|predict|predicted|predictions?|hat|yhat|ypred"
_PROBABILITY = "probs?|probas?|probability|probabilities|posterior|phat|softmax"
_LOGIT = "logits?|log ?(probs?|probas?|likelihood)|decision( function)?|raw prediction"
_MODEL = (
    "models?|classifier|clf|ensemble|logistic|logreg|glm|lasso|forest|boosting|xgb|xgboost|lgbm|"
    "lightgbm|catboost|gbm|svm|svc|knn|bayes|lda|mlp|cnn|resnet|bert"
)
_SCORE = f"scores?|logits?|logprobs?|{_PROBABILITY}|{_PREDICTED}"
# These also mean other things, as in cardiac_output and crp_baseline.
_MAYBE_SCORE = "p|pr|outputs?|risk|conf|confidence|decision|margin|similarity|likelihood|oof|rating"
_MAYBE_MODEL = "baseline|regression|lr|rf|tree|nb|nn|net|network"
_OUTPUT = f"{_SCORE}|{_MAYBE_SCORE}|estimate"
_NUMBER = "no|nr|num|number|name"
_SUBJECT = "patient|subject|participant|person|case|sample|record|image|file|name"

is_plainly_truth = _whole(
    f"((y|ground|label|class) )?({_TRUE})( ({_LABEL}|status|result|values?))?( id| name)?"
    f"|(gold|real|reference) (standard|{_LABEL})"
)
is_usually_truth = _whole(
    "((test|val|valid|validation|class|binary) )?(labels?|targets?|y)"
    "( (test|val|valid|ids?|name|value|class|binary))?|(outcome|diagnosis|class(es)?)( id| name)?"
)
is_sex = _whole("(patient |is )?(sex|gender|male|female)")

is_score = _whole(rf"((y|test|val|raw|class|{_OUTPUT}) )*({_OUTPUT})( (test|val|function|\w|\d+))?")
is_numbered_model = _whole(r"(model|classifier) (\d+|\w)|[cm] \d\d?")
has_score_word = _part(f"{_SCORE}|{_MODEL}")
has_possible_score_word = _part(f"{_OUTPUT}|{_MODEL}|{_MAYBE_MODEL}")
has_model_word = _part(f"{_MODEL}|{_MAYBE_MODEL}")
has_output_word = _part(f"{_OUTPUT}|class|distribution")
has_probability_word = _part(f"p|pr|{_PROBABILITY}|{_PREDICTED}|class|label")
has_prediction_word = _part(_PREDICTED)
has_logit_word = _part(_LOGIT)
is_confidence = _part(f"conf|confidence|(max|top) ({_OUTPUT})")
is_about_a_score = _whole(
    "(.* )?(std|sd|se|var|variance|lower|upper|entropy|threshold|cutoff|loss|error|residual)"
)
is_numbered_input = _whole(r"(x|f|v|feat|features?|var|pc|dim) \d+")

is_unnamed = _whole(r"(column|unnamed) \d+")
is_row_number = _whole(r"(column|unnamed|level) \d+|row ?(names?|index|id)?|index|idx|obs")
_ID = r"ids?|uid|uuid|guid|mrn|\w*(subj|subject|pat|patient|pt|person|user|customer|case)id"
is_identifier = _whole(rf"(.* )?({_ID})( \d+)?|id .*|key|filename|path|({_SUBJECT})( ({_NUMBER}))?")
_names_a_subject = _part(f"{_ID}|patient|subject|participant|person")
_SITE = "site|centre|center|hospital|region"
_GROUP = (
    f"{_SITE}|cohort|batch|group|arm|split|fold|run|seed|sex|gender|race|type|category|{_LABEL}"
    f"|{_MODEL}"
)
_names_a_group = _part(_GROUP)
_PLACE = "zip|(zip|post|postal) ?code|clinic|ward|school|store|branch|county|state|country|district"
is_place = _whole(f"(.* )?({_SITE}|{_PLACE})( code| name)?")  # a hospital number is a patient's
_ends_as_a_group = _whole(
    rf"(.* )?({_GROUP}|{_PLACE}|\w*code|no|nr|segment|cluster|reader|rater|device|machine)"
    "( number)?"
)
is_fold = _whole(f"((cv|k|outer|test) )?(folds?|kfold|resample)( (id|idx|index|{_NUMBER}))?")
is_fold_value = _whole(r"(fold|resample) \d+")
is_split = _whole("(data |dataset )?(split|partition)( name)?|is ?(train|test)")
is_split_flag = _whole(
    "((is|in) ?)?(train|training|hold ?out)( ?(set|flag|test|or test))?|part ?ind"
    "|(is|in) ?(val|valid|validation|test)( ?set)?|(val|validation|test) ?set"
)
is_model_column = _whole("(model|classifier|algorithm|learner|method)( name| id)?|config|wflow id")
is_count = _whole("(n|counts?|freq|frequency|cnt)( (of )?(cases|rows|patients|obs|star|1))?")
is_sampling_weight = _whole(
    "(sample|sampling|survey|case|row|obs|instance|design) ?(weights?|wt|wgt)|weights|pweight|ipw"
)

# The parts of a split, in the order in which they are used.
PARTS = (
    _whole("(train|training|derivation|development)( set| data| cohort)?"),
    _whole("(internal )?(dev|tuning|tune|val|valid|validate|validation)( set| data| cohort)?"),
    _whole("(test|testing|hold ?out|held ?out|external( validation| test)?)( set| data| cohort)?"),
)
_ENDING = r"(ing)?(set|data|val\w*)?"
TRAINING, HELD_OUT = f"train{_ENDING}", f"(test|val|valid|validation|dev|eval|holdout){_ENDING}"
has_part_word = _part(
    f"{TRAINING}|{HELD_OUT}|valid(ate|aci[oó]n|ierung)|tr|te|ts|fit|tuning"
    "|derivation|development|discovery|replication|calibration|evaluation|hold out|held ?out"
    "|internal|external|oot|unseen|(in|out of) (sample|time)"
    "|apprentissage|entra[iî]nement|entrenamiento|prueba|treino|teste|(训练|验证|测试)集?"
)

TOTALS = ("total", "totals", "subtotal", "sub-total", "grand total")
is_summary = _whole(
    r"(\w+ )?((sub)?totals?|totale|sum|summe|gesamt|mean|average|avg|median|overall)( \w+){0,2}"
    "|min|minimum|maximum|sd|std|st ?dev|standard deviation"
)


def is_truth(name: str) -> bool:
    return is_plainly_truth(name) or is_usually_truth(name)


def is_subject(name: str) -> bool:
    """Whether an identifier says whose row it is, as `patient_id` does and `site_id` does not."""
    return is_identifier(name) and _names_a_subject(name) and not _names_a_group(name)


def is_code(name: str) -> bool:
    """Whether whole numbers under this name stand for groups, and measure nothing."""
    return is_identifier(name) or _ends_as_a_group(name)


def is_curve(names: Iterable[str]) -> bool:
    """Whether the names are a ROC curve's two axes."""
    joined = " ".join("".join(words(name)) for name in names)
    rates = "fpr|falsepos|1?spec", "tpr|truepos|sens"
    return all(re.search(rf"\b({rate})", joined) for rate in rates)
