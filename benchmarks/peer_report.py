"""What report speed is compared with: scikit-learn's four stock plots on a page, with no interval.

Usage: python peer_report.py SCORES.csv PAGE.html
"""

import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pandas as pd
from matplotlib import pyplot
from sklearn import calibration, metrics

if __name__ == "__main__":
    pyplot.switch_backend("agg")
    source, page = sys.argv[1:]
    columns = pd.read_csv(source, usecols=["label", "model_a"])
    truth, risk = columns.label, columns.model_a
    calls = risk.ge(0.5).astype(int)

    sheet, grid = pyplot.subplots(2, 2, figsize=(10, 9), layout="constrained")
    plots = [
        (metrics.RocCurveDisplay, risk, {"plot_chance_level": True}),
        (metrics.PrecisionRecallDisplay, risk, {"plot_chance_level": True}),
        (metrics.ConfusionMatrixDisplay, calls, {}),
        (calibration.CalibrationDisplay, risk, {"n_bins": 10, "strategy": "uniform"}),
    ]
    for (display, predictions, settings), ax in zip(plots, grid.flat, strict=True):
        display.from_predictions(truth, predictions, ax=ax, **settings)
    sheet.savefig(png := BytesIO())

    parts = [
        f"<p>AUC {metrics.roc_auc_score(truth, risk):.4f}",
        f"<p>Brier {metrics.brier_score_loss(truth, risk):.4f}",
        f"<pre>{metrics.classification_report(truth, calls)}</pre>",
        f'<img src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">',
    ]
    Path(page).write_text("\n".join(parts))
