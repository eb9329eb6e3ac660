"""The Published results page: getting each study's data, and wording what came out."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import streamlit as st

from facecore.catalogue import DISTANCES
from facecore.errors import FacecoreError
from facecore.experiments import published
from facecore.experiments.published import Table
from facecore.galleries import credits
from facecore.galleries.downloads import SETS
from facecore.galleries.gallery import Gallery
from facecore.galleries.importer import import_gallery
from facecore.galleries.known_sets import identify
from facecore.galleries.load import load_gallery
from facecore.galleries.sources import Entry, in_memory
from facecore.memo import Memo
from facecore.recipe import TITLES
from facecore.ui import galleries, importing, markup, uploads
from facecore.work import report

Study = Callable[[Any], dict[str, Table]]  # takes a file, an imported gallery or None
MATRICES = {"yale64": credits.YALE_64, "UMIST": credits.UMIST}
COLUMNS = {
    "kernel": "Kernel",
    "method": "Method",
    "published": "Published, %",
    "reference": "Reference, %",
    "ours": "Ours, %",
    "interval": "Our 95% interval",
    "p_against_pca": "p against PCA",
    "cross_validated": "Cross-validated, %",
    "cross_interval": "Its 95% interval",
}
_results = Memo()  # by the digest of the data


def run(name: str, study: Study) -> dict[str, Table]:
    """Run a study on a set that was imported, uploaded or downloaded; without one, offer that."""
    key, research_set = f"study {name}", SETS.get(name)
    file = research_set.file if research_set else f"{name}.mat"
    source: Gallery | Entry | None = _imported(name)
    data = st.session_state.get(key)
    if data is None and research_set and research_set.path.exists():
        data = research_set.path.read_bytes()
    if data is not None:
        source, digest = in_memory(file, data), hashlib.sha256(data).hexdigest()
    if source is not None:
        try:
            digest = source.digest if isinstance(source, Gallery) else digest
            return _results.get((name, digest), lambda: study(source), "Running the study")
        except FacecoreError as error:
            st.session_state.pop(key, None)
            st.error(markup.plain(str(error)))
    with st.container(border=True):
        st.markdown(
            f"**Nothing is computed until {markup.plain(file)} is here.** "
            "The values below are quoted."
        )
        if research_set:
            importing.research_set(name)
        keep = lambda files: st.session_state.update({key: files[0][1]})  # noqa: E731
        uploads.receive(st.file_uploader, f"Upload {markup.plain(file)}", f"upload-{name}", keep)
    return study(None)


def _imported(name: str) -> Gallery | None:
    mine = galleries.own().galleries.values()
    return next(
        (g for g in mine if name in MATRICES and identify(g.images) == MATRICES[name]), None
    )


def _as_gallery(source: Gallery | Entry) -> Gallery:
    return source if isinstance(source, Gallery) else import_gallery([source])[0]


def thesis(source: Gallery | Entry | None) -> dict[str, Table]:
    return published.reproduce_dpca(None if source is None else _as_gallery(source))


def fusion() -> Iterator[tuple[str, Table]]:
    def umist(source: Gallery | Entry | None) -> dict[str, Table]:
        if source is None:
            quoted = published.FUSION_REFERENCE["UMIST"].items()
            return {"accuracy": [{"method": name, "reference": value} for name, value in quoted]}
        gallery = _as_gallery(source)
        if identify(gallery.images) != credits.UMIST:
            raise FacecoreError(
                "These are not the 575 UMIST faces at 32x32 that the reference is for. To try the "
                "methods on them, import the file on the Gallery page and open Compare."
            )
        return published.reproduce_cca(gallery, report)

    orl = _results.get(
        "orl",
        lambda: published.reproduce_cca(load_gallery(framing="whole"), report),
        "Running on ORL",
    )
    yield "ORL", orl["accuracy"]
    yield "UMIST", run("UMIST", umist)["accuracy"]


def readable(rows: Table) -> Table:
    def cell(value: Any) -> Any:
        return "{:.1f} to {:.1f}".format(*value) if isinstance(value, list) else value

    return [{title: cell(row[key]) for key, title in COLUMNS.items() if key in row} for row in rows]


def thesis_grid(cells: Table) -> Table:
    grid: dict[str, dict[str, Any]] = {}
    for cell in cells:
        text: Any = f"Published {cell['published']}"
        if "ours" in cell:
            crossed = "cross-validated {:.1f} ({:.0f} to {:.0f})".format(
                cell["cross_validated"], *cell["cross_interval"]
            )
            text = (f"{text}, ours {cell['ours']:g}{' *' * bool(cell['difference'])}", crossed)
        distance = DISTANCES[cell["distance"]].label
        grid.setdefault(distance, {"Accuracy, %": distance})[TITLES[cell["method"]]] = text
    return list(grid.values())


def thesis_reading(cells: Table) -> str:
    if "ours" not in cells[0]:
        return "Published values only; not computed here."
    causes = dict.fromkeys(
        f" (*)\u00a0{cell['difference']}" for cell in cells if cell["difference"]
    )
    pairs = list(zip(cells[::3], cells[2::3], strict=True))
    ahead = {
        key: sum(d[key] > p[key] for p, d in pairs) for key in ("published", "cross_validated")
    }
    sure = sum(
        d["cross_validated"] > p["cross_validated"] and d["p_against_pca"] < 0.05 for p, d in pairs
    )
    return (
        f"{sum(not cell['difference'] for cell in cells)} of {len(cells)} cells agree exactly. "
        f"DPCA beats full PCA at {ahead['published']} of {len(pairs)} distances as published, and "
        f"at {ahead['cross_validated']} under cross-validation, {sure} of them "
        f"beyond chance.{''.join(causes)}"
    )


def component_sets(sets: Table) -> Table:
    def listed(kept: list[int]) -> str:
        return (
            f"1 to {len(kept)}"
            if kept == list(range(1, len(kept) + 1))
            else " ".join(map(str, kept))
        )

    return [
        {
            "Task": row["task"],
            "Method": TITLES[row["method"]],
            "Published": listed(row["published"]),
        }
        | (
            {
                "Ours, best first": listed(row["ours"]),
                "Same set": "Yes" if row["same_set"] else "No",
            }
            if "ours" in row
            else {}
        )
        for row in sets
    ]


def svm_reading(rows: Table) -> str:
    poly = rows[0]
    if "ours" not in poly:
        return "Published value only; not computed here."
    agrees = (
        "the published figure"
        if poly["ours"] == poly["published"]
        else "so this is not the published file"
    )
    return (
        f"We get {poly['correct']} of {poly['n_test']}, {agrees}. Testing each half in turn gives "
        f"{poly['cross_validated']}%, and a linear kernel {rows[1]['cross_validated']}%."
    )


def fusion_reading(rows: Table) -> str:
    if "ours" not in rows[0]:
        return "Reference values only; not computed here."
    ours = {row["method"]: row["ours"] for row in rows}
    alone = max(("PCA", "DCT"), key=lambda name: ours[name])
    return (
        f"Ridge CCA is {ours['Ridge CCA'] - ours[alone]:+.1f} points from {alone}, the better "
        f"description alone. Without the ridge it is {ours['CCA'] - ours[alone]:+.1f}."
    )
