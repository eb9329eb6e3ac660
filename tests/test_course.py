"""The course kit: both notebooks run in a real kernel, and the checks name the usual slips."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from facecore import homework
from scripts.blank_homework import COURSE, blanked


def outputs(name, folder):
    notebook = nbformat.read(COURSE / name, as_version=4)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [(cell.source, out) for cell in notebook.cells for out in cell.get("outputs", [])]


def test_the_solved_notebook_passes(tmp_path):
    shown = [out for _, out in outputs("solved.ipynb", tmp_path)]
    assert [out.evalue for out in shown if out.output_type == "error"] == []
    assert sum(out.get("text", "").startswith("Right") for out in shown) == 4
    assert sum("image/png" in out.get("data", {}) for out in shown) == 2
    assert "My eigenfaces" in (tmp_path / "my-eigenfaces.svg").read_text("utf-8")


def test_the_blank_notebook_fails_each_check_with_advice(tmp_path):
    checks = [out for code, out in outputs("homework.ipynb", tmp_path) if "homework.check" in code]
    assert [out.get("ename") for out in checks] == ["NotYetError"] * 4
    assert all(out.traceback[0].startswith("Not yet. Your function does not") for out in checks)


def test_the_blank_notebook_is_the_solved_one_without_its_answers():
    assert (COURSE / "homework.ipynb").read_text("utf-8") == blanked()
    assert "Solution" not in blanked()
    assert "Answers" not in blanked()


def snapshot(A, k, step=-1, rows=False, unit=True):
    values, vectors = np.linalg.eigh(A @ A.T)
    faces = (vectors if rows else vectors.T)[::step][:k] @ A
    lengths = np.linalg.norm(faces, axis=1, keepdims=True) if unit else 1
    return values[::step][:k] / (len(A) - 1), faces / lengths


def gap(scores, labels):
    return np.abs(scores[labels == labels[0]].mean(axis=0))


@pytest.mark.parametrize(
    ("check", "answer", "advice"),
    [
        ("mean", lambda X: X.mean(axis=1), "axis=0"),
        ("mean", lambda X: X.sum(axis=0), "the sum"),
        ("mean", lambda X: np.median(X, axis=0), "you have .* facecore has"),
        ("snapshot", lambda A, k: snapshot(A, k, step=1), "sorts upwards"),
        ("snapshot", lambda A, k: snapshot(A, k, rows=True), "as columns"),
        ("snapshot", lambda A, k: snapshot(A, k, unit=False), "length 1"),
        ("projection", lambda X, mean, U: X @ U.T, "Subtract the mean"),
        ("projection", lambda X, mean, U: (X - X.mean(axis=0)) @ U.T, "training mean"),
        ("rule", gap, "within the classes"),
        ("rule", lambda y, labels: y.std(axis=0) / gap(y, labels), "upside down"),
    ],
)
def test_a_slip_is_named(check, answer, advice):
    with pytest.raises(homework.NotYetError, match=advice):
        getattr(homework, f"check_{check}")(answer)
