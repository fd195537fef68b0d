"""The test figures that every method is judged by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score, roc_curve

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Figures:
    auc: float
    eer: float
    fnr_at_one_percent: float
    seconds: float


def judge(labels: Vector, scores: Vector, seconds: float) -> Figures:
    fpr, tpr, _ = roc_curve(labels, scores, drop_intermediate=False)
    fnr = 1 - tpr
    nearest = np.argmin(np.abs(fpr - fnr))
    return Figures(
        auc=float(roc_auc_score(labels, scores)),
        eer=float(fpr[nearest] + fnr[nearest]) / 2,
        fnr_at_one_percent=float(fnr[fpr <= 0.01].min()),
        seconds=seconds,
    )
