"""Sentences that the terminal, the report and the paper share."""

import re

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.evaluation.verdict.answer import Topic, by_topic
from rocteach.views.blocks import Paragraph
from rocteach.views.listings import MOST_DETAILED
from rocteach.wording import amount, decimal, listing, plural, quote


def class_sizes(evaluation: Evaluation) -> str:
    """Each class or label with its size."""
    sizes = evaluation.data.class_sizes
    return listing(f"{quote(name)} ({plural(size, 'case')})" for name, size in sizes.items())


def overview(evaluation: Evaluation) -> str:
    """The data in one line."""
    data = evaluation.data
    if data.kind == "binary":
        negatives, positives = map(amount, data.class_sizes.values())
        which = say.positive_class(evaluation)
        classes = f"{positives} positive cases ({which}) and {negatives} negative"
    else:
        classes = plural(len(data.class_sizes), *say.class_noun(evaluation))
        classes += f", {class_sizes(evaluation)}" if len(data.class_sizes) <= 4 else ""
    line = f"{plural(data.rows, 'row')}{' of counts' if data.count else ''}: {classes}"
    return f"{line}. {split}" if (split := say.split(evaluation)) else line


def fold_sentence(model: Result) -> str:
    """The mean of the folds beside the pooled area, each by name."""
    assert model.fold_spread is not None
    return (
        f"For {say.name(model)}, the mean of the folds' areas is {decimal(model.fold_spread.mean)} "
        f"(standard deviation {decimal(model.fold_spread.sd)}). "
        f"The pooled area, from all folds' scores on one curve, is {say.area(model.auc)}."
    )


def said(evaluation: Evaluation, topic: Topic) -> list[Paragraph]:
    """What the answer in full says on one topic."""
    return [Paragraph(text) for about, text in by_topic(evaluation) if about == topic]


def references(evaluation: Evaluation, titles: bool = True) -> list[str]:
    """The works that the methods cite, each once."""
    works = sorted({work for method in evaluation.methods for work in method.references})
    return works if titles else [re.sub(r"\. .*\. ", ", ", work) for work in works]


def undetailed(evaluation: Evaluation) -> Paragraph | None:
    """What follows each model's own tables, if some models have none."""
    text = f"Only {MOST_DETAILED} models have tables of their own here. The JSON has every model."
    return Paragraph(text, tone="aside") if evaluation.models[MOST_DETAILED:] else None
