"""Figures of PCA itself: the faces, the eigenfaces and their eigenvalues."""

from dataclasses import replace

from facecore.catalogue import Choice
from facecore.figures import cuts, pictures
from facecore.figures.charts import lines, mark
from facecore.figures.exhibit import Exhibit, Tile, grey
from facecore.galleries.framing import spread
from facecore.recipe import Recipe
from facecore.training.fold import Fold

SIGNS = "Mid-grey is zero; light and dark areas change in opposite directions."


def training_faces(fold: Fold, most: int = 23) -> Exhibit:
    task, shown = fold.task, fold.train[spread(len(fold.train), most)]
    mean = Tile(grey(pictures.mean_face(fold), task.shape), "Mean face")
    return Exhibit(
        "The training faces and their mean",
        f"Each of the {len(fold.train):,} training faces is a row of {task.images[0].size:,} "
        f"numbers; {len(shown)} are shown. Their mean keeps what faces share and blurs the rest.",
        r"$\mu = \frac{1}{N}\sum_i x_i$",
        tiles=[mean, *(Tile(task.images[at], str(task.labels[at])) for at in shown)],
    )


def basis_images(fold: Fold, recipe: Recipe, name: str, most: int = 24, idea: str = "") -> Exhibit:
    axes, space = pictures.basis(fold, recipe, most), fold.space(recipe)
    formula = r"Each score is a dot product with one axis: $y_k = u_k^\top (x - \mu)$."
    if axes is None:
        notice = f"{name} compares {space.size:,} numbers a face, and its axes are not pictures."
        return Exhibit(f"{name} has no basis images", notice, formula)
    title, captions, kept = f"Basis images of {name}", range(1, len(axes) + 1), ""
    details = [""] * len(axes)
    if "selection" in space.steps:
        numbers = space.steps["selection"].selected_
        shares = space.steps["subspace"].explained_variance_ratio_[numbers]
        title, captions = f"Eigenfaces that {name} keeps", numbers[:most] + 1
        details = [f"{share:.1%}" for share in shares[:most]]
        kept = f" Percentages are shares of the variance: {shares.sum():.0%} is kept."
    part = f"The first {len(axes)} of {space.size:,}. " if len(axes) < space.size else ""
    return Exhibit(
        title,
        f"{part}{idea or SIGNS}{kept}",
        formula,
        tiles=[
            Tile(pictures.draw(fold, recipe, axis, is_signed=True), f"No. {number}", detail)
            for axis, number, detail in zip(axes, captions, details, strict=True)
        ],
    )


def eigenvalues(fold: Fold) -> Exhibit:
    pca = pictures.eigenfaces(fold)
    values = pca.explained_variance_
    curve = {"Eigenvalue": (range(1, len(values) + 1), values)}
    return Exhibit(
        "Spectrum",
        f"An eigenvalue is the variance along one eigenface. The first of {len(values):,} holds "
        f"{pca.explained_variance_ratio_[0]:.0%}, {values[0] / values[-1]:,.0f} times the last.",
        r"$C u_k = \lambda_k u_k$, where $C = \frac{1}{N-1} A^\top A$ and $A$ holds the "
        r"centred rows.",
        lines(curve, "Component", "Eigenvalue (log scale)", yaxis={"type": "log", "dtick": 1}),
    )


def energy(fold: Fold, cutoff: float, features: Choice = "pixels") -> Exhibit:
    cut = cuts.energy(fold, cutoff, features)
    curve = {"Energy": (range(1, len(cut.shares) + 1), cut.shares)}
    axis = {"tickformat": ".0%", "range": [0, 1.15], "dtick": 0.25}  # room for the mark's label
    figure = lines(curve, cut.x, cut.y, yaxis=axis)
    return replace(cut.words, chart=mark(figure, (cut.kept, cut.mark, cut.colour)))
