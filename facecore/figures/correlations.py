"""What CCA finds in the training faces, and how much of it holds on others."""

from dataclasses import replace

from facecore.figures.charts import lines
from facecore.figures.exhibit import Exhibit
from facecore.recipe import PRESETS
from facecore.training.fold import Fold


def canonical_correlations(fold: Fold, ridge: float) -> Exhibit:
    recipe = replace(PRESETS["cca"], ridge=ridge)
    cca, rows = fold.space(recipe).steps["subspace"], fold.described(recipe)
    parts = {"Training": rows.train, "Held out": rows.test}
    values = {name: cca.correlations(part) for name, part in parts.items() if len(part) > 2}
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
