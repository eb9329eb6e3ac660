"""Figures of the other methods: LDA against PCA, CCA and kernel SVMs."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from facecore.figures.charts import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    chart,
    class_points,
    lines,
)
from facecore.figures.exhibit import Exhibit
from facecore.recipe import CLASSIFIERS, PRESETS
from facecore.teaching import kernels
from facecore.teaching.worked import WorkedLDA
from facecore.training.fold import Fold
from facecore.training.rows import rows_of

KERNELS = {
    "linear": r"$K(a, b) = a^\top b$",
    "poly": r"$K(a, b) = (\gamma\, a^\top b + 1)^3$",
    "rbf": r"$K(a, b) = e^{-\gamma \lVert a - b \rVert^2}$",
    "sigmoid": r"$K(a, b) = \tanh(\gamma\, a^\top b)$",
}


def pca_against_lda(worked: WorkedLDA) -> Exhibit:
    rows = worked.points.reshape(-1, 2)
    centre, traces = rows.mean(axis=0), []
    for (name, axis), colour, dash in zip(
        worked.axes.items(), (PINK, GREEN), ("dash", "solid"), strict=True
    ):
        along = np.sort((rows - centre) @ axis)
        x, y = (centre + along[:, None] * axis).T
        line, marker = {"color": colour, "dash": dash}, {"size": 6, "color": colour}
        traces.append(go.Scatter(x=x, y=y, name=f"{name} axis", line=line, marker=marker))
    traces += class_points(rows, np.repeat(["Class 1", "Class 2"], worked.points.shape[1]))
    return Exhibit(
        "PCA against LDA",
        f"PCA follows the widest spread and LDA the cleanest gap. Their Fisher ratios are "
        f"{worked.ratios['PCA']:.3f} and {worked.ratios['LDA']:.3f}. "
        f"Dots on a line are the points' "
        "projections.",
        r"$J(w) = w^\top S_b w \,/\, w^\top S_w w$, greatest at $w \propto S_w^{-1}(m_1 - m_2)$",
        chart(traces, "x", "y", height=400, yaxis={"scaleanchor": "x"}),
    )


def canonical_correlations(fold: Fold, ridge: float) -> Exhibit:
    recipe = replace(PRESETS["cca"], ridge=ridge)
    cca, rows = fold.space(recipe).steps[0], rows_of(fold.task, recipe)[0]
    parts = {"Training": fold.train, "Held out": fold.test}
    values = {name: cca.correlations(rows[part]) for name, part in parts.items() if len(part) > 2}
    means = " and ".join(f"{v.mean():.2f} on {name.lower()} faces" for name, v in values.items())
    return Exhibit(
        "Canonical correlations",
        f"CCA pairs directions of the PCA scores with directions of the DCT. The mean correlation "
        f"is {means or 'not defined for so few faces'}. A gap between the curves is fitted noise.",
        r"Maximise $a^\top S_{xy} b \,/ \sqrt{a^\top (S_{xx} + rI) a \; b^\top (S_{yy} + rI) b}$",
        lines(
            {n: (range(1, len(v) + 1), v) for n, v in values.items()},
            "Pair",
            "Correlation",
            height=360,
        ),
    )


def kernel_regions(plane: kernels.Plane, kernel: str, penalty: float) -> Exhibit:
    found, names = kernels.regions(plane, kernel, penalty), np.unique(plane.labels).tolist()
    # Regions are numbered alphabetically and points are coloured in order of appearance.
    appearance = list(dict.fromkeys(plane.labels))
    scale = [
        [n / (len(names) - 1), COLOURS[appearance.index(name)]] for n, name in enumerate(names)
    ]
    background = go.Heatmap(
        x=found.xs,
        y=found.ys,
        z=found.classes,
        zmin=0,
        zmax=len(names) - 1,
        colorscale=scale,
        opacity=0.22,
        showscale=False,
        hoverinfo="skip",
    )
    x, y = plane.points[found.support].T
    ring = {"symbol": "circle-open", "size": 14, "color": GREY}
    rings = go.Scatter(x=x, y=y, mode="markers", marker=ring, name="support", hoverinfo="skip")
    return Exhibit(
        CLASSIFIERS[f"svm-{kernel}"],
        f"{len(found.support)} of {len(plane.points)} points are support vectors (ringed). It fits "
        f"{found.accuracy:.0%} of these training points.",
        KERNELS[kernel],
        chart(
            [background, rings, *class_points(plane.points, plane.labels)], *plane.axes, height=320
        ),
    )


def lift() -> Exhibit:
    points, rings, (before, after), (a, b, c) = kernels.lift()
    traces = [
        go.Scatter3d(
            **dict(zip("xyz", points[rings == ring].T, strict=True)),
            name=f"{ring} ring",
            mode="markers",
            marker={"color": colour, "size": 4, "symbol": symbol},
        )
        for ring, colour, symbol in (("inner", ORANGE, "diamond"), ("outer", BLUE, "circle"))
    ]
    x, y = np.meshgrid([-1.2, 1.2], [-1.2, 1.2])
    flat = [[0, GREY], [1, GREY]]
    traces.append(
        go.Surface(x=x, y=y, z=a * x + b * y + c, colorscale=flat, opacity=0.4, showscale=False)
    )
    scene = {"camera": {"eye": {"x": 1.35, "y": 1.15, "z": 0.45}}, "dragmode": "turntable"}
    return Exhibit(
        "The lift",
        f"On the floor a linear SVM sorts {before:.0%} of two rings. Lifted to z = x² + y², a flat "
        f"plane sorts {after:.0%}. Drag to turn it.",
        r"$(x, y) \mapsto (x, y, x^2 + y^2)$. A kernel does such a lift without computing it.",
        chart(traces, "x", "y", height=480, scene=scene, dragmode="turntable"),
    )
