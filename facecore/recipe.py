"""One frozen description of a pipeline, shared by the app, the command and the experiments.

This file imports no numerical library, so that the command's help is instant.
"""

from dataclasses import dataclass, fields, replace

from facecore.errors import FacecoreError

# Each table maps a name in code to the name that people see.
LIGHTS = {"none": "As it is", "equalise": "Equalised", "retina": "Retina filter"}
FEATURES = {
    "pixels": "Pixels",
    "dct": "DCT",
    "hog": "HOG",
    "gabor": "Gabor",
    "lbp": "LBP",
    "texture": "HOG, Gabor and LBP",
}
SUBSPACES = {
    "none": "None",
    "pca": "PCA",
    "fisher": "Fisherfaces",
    "ica1": "ICA I",
    "ica2": "ICA II",
    "random": "Random projection",
    "whiten": "Within-class whitening",
    "cca-join": "CCA, joined",
    "cca-sum": "CCA, summed",
    "concatenate": "Concatenation",
    "vote": "Voting",
}
FUSIONS = ("cca-join", "cca-sum", "concatenate", "vote")
UNCOUNTED = ("none", "whiten", "concatenate", "vote")  # these have no number of components
SELECTIONS = {
    "all": "All",
    "drop-last": "Drop the last 40%",
    "energy": "Energy",
    "stretch": "Stretch",
    "like-image": "Like-image difference",
    "drop-first": "Drop the first few",
    "dpca": "DPCA with SVM weights",
    "dpca-lda": "DPCA with LDA weights",
}
CLASSIFIERS = {
    "nearest": "Nearest neighbours",
    "svm-linear": "Linear SVM",
    "svm-poly": "Polynomial SVM",
    "svm-rbf": "RBF SVM",
    "svm-sigmoid": "Sigmoid SVM",
}
DISTANCES = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "mahalanobis": "Mahalanobis",
    "correlation": "Correlation",
    "cosine": "Cosine",
    "weighted-dot": "Weighted dot",
}
CHOICES = {
    "light": LIGHTS,
    "features": FEATURES,
    "second": FEATURES,
    "subspace": SUBSPACES,
    "selection": SELECTIONS,
    "classifier": CLASSIFIERS,
    "distance": DISTANCES,
}


@dataclass(frozen=True, repr=False)
class Recipe:
    """Light, then features, then a subspace, then a classifier. The default is full PCA."""

    light: str = "none"
    features: str = "pixels"
    subspace: str = "pca"
    selection: str = "all"  # which principal components
    cutoff: float = 0.9
    skip: int = 3  # how many "drop-first" drops
    components: int | None = None  # a fixed count, capped at what exists
    second: str = "dct"  # the other description in a fusion
    ridge: float = 1.0  # of CCA
    classifier: str = "nearest"
    neighbours: int = 1
    distance: str = "euclidean"

    def __post_init__(self) -> None:
        for name, options in CHOICES.items():
            if (value := getattr(self, name)) not in options:
                raise FacecoreError(f"The {name} is one of {', '.join(options)}, not {value!r}.")
        if not 0 < self.cutoff <= 1:
            raise FacecoreError(f"The cut-off is above 0 and at most 1, not {self.cutoff}.")
        if self.neighbours < 1 or (self.components is not None and self.components < 1):
            raise FacecoreError("The numbers of components and neighbours start at 1.")
        if self.skip < 0 or self.ridge < 0:
            raise FacecoreError("The skip and the ridge cannot be negative.")
        if self.subspace == "vote" and (self.classifier, self.neighbours) != ("nearest", 1):
            raise FacecoreError("Voting is itself the classifier: choose one nearest neighbour.")

    def __repr__(self) -> str:
        changed = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return f"Recipe({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    @property
    def description(self) -> tuple[str, tuple[str, ...]]:
        """The light and features: recipes that share these share their rows of numbers."""
        second = (self.second,) if self.subspace in FUSIONS else ()
        return self.light, (self.features, *second)

    @property
    def bulky(self) -> bool:
        """Whitening stores every training row and its copies: several times any other model."""
        return self.subspace == "whiten"

    @property
    def space(self) -> "Recipe":
        """The recipe up to its subspace, which no distance or classifier changes."""
        return replace(self, classifier="nearest", neighbours=1, distance="euclidean")


PRESETS = {
    "pca": Recipe(),
    "pca90": Recipe(selection="energy"),
    "dpca": Recipe(selection="dpca"),
    "best": Recipe(features="texture", subspace="whiten", distance="cosine"),
    "lda": Recipe(subspace="fisher"),
    "ica": Recipe(subspace="ica1"),
    "dct": Recipe(features="dct", subspace="none"),
    "cca": Recipe(subspace="cca-join"),
    "svm": Recipe(light="equalise", selection="energy", classifier="svm-rbf"),
    "pixels": Recipe(subspace="none"),
}
TITLES = {
    "pca": "Full PCA",
    "pca90": "90% PCA",
    "dpca": "DPCA",
    "best": "Best",
    "lda": "Fisherfaces",
    "ica": "ICA",
    "dct": "DCT",
    "cca": "CCA fusion",
    "svm": "Kernel SVM",
    "pixels": "Raw pixels",
}


def as_recipe(method: "str | Recipe") -> Recipe:
    """Accept a preset's name wherever a recipe is wanted."""
    if isinstance(method, Recipe):
        return method
    if method not in PRESETS:
        raise FacecoreError(f"The method is one of {', '.join(PRESETS)}, not {method!r}.")
    return PRESETS[method]
