"""PCA and LDA on examples small enough to check with a pencil."""

import numpy as np
import streamlit as st

from facecore.arrays import Floats
from facecore.figures.worked import (
    TINY_IMAGES,
    TWO_CLASSES,
    pca_against_lda,
    worked_lda,
    worked_pca,
    written,
)
from facecore.ui import controls, hands_on, markup


def matrix(title: str, formula: str, values: Floats) -> None:
    markup.matrix(title, formula, written(values))


markup.heading("By hand", "Change any number, then check your own arithmetic against each step.")
tiny, points = controls.tabs("example", pca="Eigenfaces of 3×3 images", lda="PCA against LDA")
if tiny.open:
    with tiny:
        titles = ["Image 1", "Image 2", "Image 3", "Image 4", "New image"]
        worked = worked_pca(
            hands_on.number_grids("pixels", titles, TINY_IMAGES, columns=3, most=255, shaded=True)
        )
        images = " and ".join(str(n + 1) for n in worked.nearest)
        distance = written(worked.distances)[0][worked.nearest[0]]
        near = "equally near images" if len(worked.nearest) > 1 else "nearest to image"
        st.success(f"The new image is {near} {images}, at a distance of {distance}.")
        st.header("1. Centre the images", anchor=False)
        left, right = st.columns(2, gap="medium")
        with left:
            matrix("Mean", r"$\mu$, with each image read row by row", worked.mean)
        with right:
            matrix("Centred images", r"$A$, a row $x_i - \mu$ for each", worked.centred)
        st.header("2. Find the eigenfaces, by either route", anchor=False)
        covariance, snapshot = st.columns(2, gap="medium")
        with covariance:
            matrix("Covariance route", r"$A^\top A$, pixels by pixels", worked.pixel_scatter)
            matrix(
                "Its non-zero eigenvalues",
                r"$\lambda$; divide by 3 for variances",
                worked.eigenvalues,
            )
        with snapshot:
            matrix("Snapshot route", r"$A A^\top$, images by images", worked.image_scatter)
            matrix("Its eigenvectors", r"$v$ in rows, for the same $\lambda$", worked.mixtures)
        left, right = st.columns(2, gap="medium")
        with left:
            matrix(
                "Eigenfaces",
                r"$u$ in rows: the eigenvectors of $A^\top A$, "
                r"and also $A^\top v / \sqrt\lambda$. Yours may have the opposite sign.",
                worked.eigenfaces,
            )
        with right:
            shares = 100 * np.array([worked.shares, worked.shares.cumsum()])
            formula = r"$100\, \lambda_k / \sum_i \lambda_i$, and below it the running total"
            matrix("Share of the variance, %", formula, shares)
        st.header("3. Project and compare", anchor=False)
        left, right = st.columns(2, gap="medium")
        with left:
            matrix(
                "Scores", r"$y = U (x - \mu)$ for the four images, then the new one", worked.scores
            )
        with right:
            matrix("Distances", r"$\lVert y_\text{new} - y_i \rVert$", worked.distances)
if points.open:
    with points:
        left, right = st.columns([2, 3], gap="medium")
        with left:
            titles = ["Class 1: x, y", "Class 2: x, y"]
            typed = hands_on.number_grids(
                "points", titles, TWO_CLASSES, columns=2, most=100, shaded=False
            )
            example = worked_lda(typed.reshape(2, -1, 2))
            matrix(
                "Within-class scatter", r"$S_w$, the classes' covariances summed", example.within
            )
            matrix("Between-class scatter", r"$S_b = (m_1 - m_2)(m_1 - m_2)^\top$", example.between)
            matrix("LDA axis", r"$w \propto S_w^{-1} (m_1 - m_2)$", example.axes["LDA"])
            matrix("PCA axis", "the first eigenvector of all ten points", example.axes["PCA"])
        with right:
            markup.show(pca_against_lda(example))
