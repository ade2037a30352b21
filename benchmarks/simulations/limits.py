"""Samples that are smaller or more awkward than the methods are meant for."""

from itertools import product

from benchmarks.simulations.false_alarms import any_group, any_pair
from benchmarks.simulations.populations import Population
from benchmarks.simulations.trials import Trials, show_alarms


def limits(trials: Trials) -> None:
    """Where the methods are strained: 2,000 samples a setting."""
    populations = Population("normal", 0.6), Population("wide", 0.8)
    small = [(p, p, 2, n, "plain") for p, n in product(populations, ((10, 10), (10, 100)))]
    show_alarms("2 models, 10 in a class", trials.over(2000, any_pair, small))
    for az in (0.8, 0.95):
        unlike = [(Population("wide", az), Population(k, az)) for k in ("normal", "ratings")]
        settings = [(*p, 2, n, "plain") for p, n in product(unlike, ((30, 30), (30, 300)))]
        show_alarms(f"2 models of unlike shapes at {az}", trials.over(2000, any_pair, settings))
    groups = [(p, p, "10 small", "plain") for p in populations]
    show_alarms("10 groups, 5 to 15 in a class", trials.over(2000, any_group, groups))
