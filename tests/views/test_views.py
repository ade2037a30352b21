"""Results showing themselves, and reports on data at the edges."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import rocteach
from rocteach.views import report
from rocteach.views.distributions import histogram

LABELS, C1, C2 = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], [1, 5, 3, 3, 2, 6]


@pytest.mark.parametrize(
    ("result", "text", "html"),
    [
        (lambda: rocteach.Confusion(28, 23, 72, 2680), "0.280", "<math"),
        (lambda: rocteach.Confusion(0, 5, 0, 5), "undefined: nothing is called positive", "<table"),
        (lambda: rocteach.roc(LABELS, C1), "Az (AUC) 0.889", "<img"),
        (lambda: rocteach.compare(LABELS, {"C1": C1, "<b>": C2}), "0.278", "&lt;b&gt;"),
        (lambda: rocteach.evaluate({"label": LABELS, "score": C1}), "0.889", "<table"),
    ],
)
def test_results_print_readably_and_show_in_jupyter(result, text, html):
    page = result()._repr_mimebundle_()["text/html"]
    assert text in str(result())
    assert text in page
    assert html in page


def test_curves_share_axes_and_ties_are_drawn_as_slopes():
    ax = Figure().add_subplot()
    rocteach.roc([0, 1], [1, 1]).plot(rocteach.roc(LABELS, C1).plot(ax, "_first"), "$x$")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [
        "_first: Az 0.889",
        "$x$: Az 0.500",
    ]
    assert [line.get_gid() for line in ax.lines] == ["chance", "curve", "curve"]
    assert ax.lines[2].get_xydata().tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("lower", [False, True])
def test_the_histogram_is_numpys(lower):
    rng = np.random.default_rng(0)
    labels, scores = rng.random(500) < 0.4, rng.random(500)
    bins = histogram(rocteach.roc(labels, scores, lower=lower))
    assert bins.positives * labels.sum() == pytest.approx(
        np.histogram(scores[labels], bins.edges)[0]
    )


def test_a_skewed_marker_gets_a_log_axis():
    scores = np.logspace(-1, 3, 401)
    curve = rocteach.roc(np.arange(401) % 2, scores)
    bins = histogram(curve)
    assert [name for _, name in bins.ticks] == ["0.1", "1", "10", "100", "1000"]
    assert bins.position(curve, curve.index(scores[200])) == pytest.approx(0.5)
    assert bins.positives.max() < 0.05


def edge_cases():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    p, site = rng.random(60), np.where(np.arange(60) < 10, "a", np.where(y, "b", "c"))
    three = {"label": np.array(list("xyz"))[np.arange(60) % 3], "g": site}
    three |= {
        f"{m}_{c}": column
        for m in "ab"
        for c, column in zip("xyzw", rng.dirichlet([1] * 4, 60).T, strict=True)
    }
    columns = {
        "constant": np.ones(60),
        "perfect": y + p / 2,
        "reversed": -y - p,
        "infinite": np.where(p < 0.2, -np.inf, np.where(p > 0.8, np.inf, p)),
        "only infinite": np.where(p < 0.5, -np.inf, np.inf),
        "huge": (p - 0.5) * 1e308,
        "tiny": p * 1e-300,
        "long integers": 2**62 + np.arange(60),
        "last bits": 0.5 + np.arange(60) * 2.0**-53,
        "skewed": np.exp(12 * p),
        "skewed with zeros": np.exp(12 * p) * (p > 0.03),
        "mostly zero": np.where(p < 0.7, 0, p),
    }
    for name, scores in columns.items():
        yield pytest.param({"label": y, "score": scores}, {"score": "score"}, id=name)
    table = {"label": y, "a": p, "b": p**2 + y / 9, "g": site, "w": 1 + p, "k": np.arange(60) // 3}
    for options in (
        {"by": "g", "min_sensitivity": 1},
        {"fold": "g", "threshold": 2, "prevalence": 0.01},
        {"weight": "w", "by": "g", "max_fpr": 0.1, "prevalence": 0.5},
        {"cluster": "k", "cost_ratio": 1e-9},
        {"count": "k", "lower": "a", "interval": "delong"},
    ):
        yield pytest.param(table, {"score": ["a", "b"], **options}, id=" ".join(options))
    yield pytest.param({"label": [0, 0, 1], "score": [0.1, 0.7, 0.5]}, {}, id="one positive")
    yield pytest.param(three, {"by": "g"}, id="multiclass by")
    yield pytest.param(three, {"fold": "g"}, id="multiclass fold")


@pytest.mark.parametrize(("table", "options"), list(edge_cases()))
def test_every_section_draws_at_the_edges_with_no_stray_nan(table, options):
    results = rocteach.evaluate(table, **options)
    blocks = [block for name in report.__all__ for block in getattr(report, name)(results).data()]
    shown = str([block for block in blocks if block["kind"] != "attachment"]) + str(results)
    assert "Az" in shown
    assert not [word for word in ("nan", "None") if f" {word}" in shown or f"{word}," in shown]
