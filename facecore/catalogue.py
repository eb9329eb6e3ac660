"""One record for each light, feature, subspace, rule, distance and classifier.

Menus, help and links are made from these tables, and plugins add to them. Code is named here and
imported only when it is built, so that the command's help is instant.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from facecore.errors import FacecoreError

Choice = str | Callable[..., Any]  # a part's name, or the user's own function


@dataclass(frozen=True, eq=False)
class Part:
    """`options` maps each option of `Recipe` that the part takes to its estimator's parameter.

    An option that chooses a further part, such as PCA's `selection`, maps to None.
    """

    name: str
    label: str
    builder: Choice  # "module:name" inside facecore, or the thing itself
    options: Mapping[str, str | None] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)  # parameters that never vary
    estimator: str = ""  # a rule's own estimator, or a subspace's own classifier
    drawing: str = ""  # what turns a feature's rows back into pictures
    copies: bool = False  # whether a subspace also learns from altered copies of the photos
    background: bool = False  # whether a subspace also learns from the bundled faces
    channels: int = 1  # how many measures a feature takes at each place

    @property
    def is_users(self) -> bool:
        return callable(self.builder)

    def load(self) -> Any:
        return self.builder if callable(self.builder) else resolve(self.builder)


def resolve(path: str) -> Any:
    module, name = path.split(":")
    return getattr(import_module(f"facecore.{module}"), name)


def _table(*parts: Part) -> dict[str, Part]:
    return {part.name: part for part in parts}


COUNT = {"components": "n_components"}
CUT = {"cutoff": "cutoff", **COUNT}
ANY_CLASSIFIER = {"classifier": None}
COUNTED = {**COUNT, **ANY_CLASSIFIER}
FUSED = {"second": None, **ANY_CLASSIFIER}
CCA = {**FUSED, **COUNT, "ridge": "ridge"}

# fmt: off
LIGHTS = _table(
    Part("none", "As it is", "imaging.light:unchanged"),
    Part("equalise", "Equalised", "imaging.light:equalise"),
    Part("retina", "Retina filter", "imaging.light:retina"),
)
FEATURES = _table(
    Part("pixels", "Pixels", "imaging.features:pixels", drawing="imaging.drawing:pixels"),
    Part("dct", "DCT", "imaging.features:dct", drawing="imaging.drawing:cosines"),
    Part("hog", "Edges (HOG)", "imaging.features:hog", drawing="imaging.drawing:strokes"),
    Part("gabor", "Gabor", "imaging.features:gabor"),
    Part("lbp", "LBP", "imaging.features:lbp"),
    Part("texture", "HOG, Gabor and LBP", "imaging.features:texture"),
    Part("patterns", "Fine patterns", "imaging.patterns:patterns", channels=64),
)
SUBSPACES = _table(
    Part("none", "None", "subspace.centring:Centring", ANY_CLASSIFIER),
    Part("pca", "PCA", "subspace.eigenfaces:Eigenfaces", {"selection": None, **ANY_CLASSIFIER}),
    Part("fisher", "Fisherfaces", "subspace.fisher:Fisherfaces", COUNTED),
    Part("ica1", "ICA I", "subspace.ica:ICAFaces", COUNTED, {"architecture": 1}),
    Part("ica2", "ICA II", "subspace.ica:ICAFaces", COUNTED, {"architecture": 2}),
    Part("random", "Random projection", "subspace.projection:RandomProjection", COUNTED),
    Part("whiten", "Within-class whitening", "subspace.whitening:WithinClassWhitening",
         ANY_CLASSIFIER, copies=True),
    Part("background", "Whitening with a background", "subspace.background:BackgroundWhitening",
         ANY_CLASSIFIER, background=True),
    Part("cca-join", "CCA, joined", "subspace.fusion:CCAFusion", CCA, {"combine": "join"}),
    Part("cca-sum", "CCA, summed", "subspace.fusion:CCAFusion", CCA, {"combine": "sum"}),
    Part("concatenate", "Concatenation", "subspace.fusion:CCAFusion", FUSED,
         {"combine": "concatenate"}),
    Part("vote", "Voting", "subspace.fusion:CCAFusion", {"second": None},
         {"combine": "concatenate"}, estimator="matching.nearest:RankVote"),
)
RULES = _table(
    Part("all", "All", "subspace.rules:ALL", COUNT),
    Part("drop-last", "Drop the last 40%", "subspace.rules:DROP_LAST", COUNT),
    Part("energy", "Energy", "subspace.rules:ENERGY", CUT),
    Part("stretch", "Stretch", "subspace.rules:STRETCH", COUNT),
    Part("like-image", "Like-image difference", "subspace.rules:LIKE_IMAGE", CUT),
    Part("drop-first", "Drop the first few", "subspace.rules:DROP_FIRST",
         {"skip": "skip", **COUNT}),
    Part("dpca", "DPCA with SVM weights", "subspace.rules:SVM_WEIGHT",
         {"cutoff": "energy", **COUNT}, {"precomputed": True}, "subspace.dpca:DPCA"),
    Part("dpca-lda", "DPCA with LDA weights", "subspace.rules:LDA_WEIGHT", CUT),
    Part("wdpca", "Weighted DPCA", "subspace.rules:SCALED_BY_SVM_WEIGHT", COUNT,
         {"precomputed": True, "energy": 1.0, "weighted": True}, "subspace.dpca:DPCA"),
)
DISTANCES = _table(
    Part("euclidean", "Euclidean", "matching.distances:Euclidean"),
    Part("manhattan", "Manhattan", "matching.distances:Manhattan"),
    Part("mahalanobis", "Mahalanobis", "matching.distances:Mahalanobis"),
    Part("correlation", "Correlation", "matching.distances:Correlation"),
    Part("cosine", "Cosine", "matching.distances:Cosine"),
    Part("weighted-dot", "Weighted dot", "matching.distances:WeightedDot"),
)
CLASSIFIERS = _table(
    Part("nearest", "Nearest neighbours", "matching.nearest:NearestFaces",
         {"distance": "distance", "neighbours": "neighbours"}),
    Part("mean", "Nearest class mean", "matching.nearest:NearestMean", {"distance": "distance"}),
    Part("svm-linear", "Linear SVM", "matching.svm:KernelSVM", fixed={"kernel": "linear"}),
    Part("svm-poly", "Polynomial SVM", "matching.svm:KernelSVM", fixed={"kernel": "poly"}),
    Part("svm-rbf", "RBF SVM", "matching.svm:KernelSVM", fixed={"kernel": "rbf"}),
    Part("svm-sigmoid", "Sigmoid SVM", "matching.svm:KernelSVM", fixed={"kernel": "sigmoid"}),
)
# fmt: on

# The table behind each option of `Recipe` that chooses a part.
CHOICES = {
    "light": LIGHTS,
    "features": FEATURES,
    "second": FEATURES,
    "subspace": SUBSPACES,
    "selection": RULES,
    "classifier": CLASSIFIERS,
    "distance": DISTANCES,
}
# These also take the user's own function, which then has these options.
OPEN_CHOICES: dict[str, Mapping[str, str | None]] = {
    "features": {},
    "second": {},
    "selection": CUT,
    "distance": {},
}


def part(option: str, choice: Choice) -> Part:
    """Return the record of a name, or make one for the user's own function."""
    table = CHOICES[option]
    if callable(choice) and option in OPEN_CHOICES:
        name = getattr(choice, "__name__", type(choice).__name__)
        return Part(name, name, choice, OPEN_CHOICES[option])
    if not isinstance(choice, str) or choice not in table:
        raise FacecoreError(f"The {option} is one of {', '.join(table)}, not {choice!r}.")
    return table[choice]


def labels(table: Mapping[str, Part]) -> dict[str, str]:
    """Map each name in code to the name that people see."""
    return {name: record.label for name, record in table.items()}
