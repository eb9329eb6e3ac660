"""Load a user's Python file, and add its ideas to every menu.

The file defines any of RULES, DISTANCES, FEATURES and RECIPES: dictionaries from a label to a
function or a `Recipe`. Only the command line and Python load one, never an upload or a link.
"""

import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from facecore.catalogue import CHOICES, OPEN_CHOICES, Part
from facecore.errors import DeclinedError, FacecoreError
from facecore.recipe import PRESETS, TITLES, Recipe, add_preset

TABLES = {"RULES": "selection", "DISTANCES": "distance", "FEATURES": "features"}
loaded: list[Path] = []


@dataclass(frozen=True)
class Guarded:
    """A plugin's function. If it raises, its method declines, naming the file and the line."""

    function: Callable[..., Any]
    path: Path

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.function(*arguments)
        except (Exception, SystemExit) as error:
            raise DeclinedError(_blame(self.path, error)) from error


def load_plugin(file: str | Path) -> None:
    """Run the file once, and add what it defines under its labels' names: "F score" is f-score."""
    path = Path(file).resolve()
    if path in loaded:
        return
    module = _run(path)
    defined = {name: getattr(module, name, {}) for name in (*TABLES, "RECIPES")}
    if not any(defined.values()) or not all(isinstance(t, dict) for t in defined.values()):
        raise FacecoreError(
            f"The plugin {path.name} must define a dictionary named {', '.join(TABLES)} or "
            'RECIPES, such as RULES = {"My rule": my_function}.'
        )
    for table, option in TABLES.items():
        for label, function in defined[table].items():
            _add(option, label, function, path)
    for label, recipe in defined["RECIPES"].items():
        taken = [*PRESETS, *TITLES.values()]
        name = _new_name(path, label, taken, isinstance(recipe, Recipe), "a Recipe")
        own = {o: _listed(o, f, label, path) for o, f in recipe.changes.items() if callable(f)}
        add_preset(name, label, replace(recipe, **own))
    for label in defined["RULES"]:  # so that each is also a method, as DPCA is
        if _slug(label) not in PRESETS and label not in TITLES.values():
            add_preset(_slug(label), label, Recipe(selection=_slug(label)))
    loaded.append(path)


def added_parts() -> dict[str, dict[str, Part]]:
    """The plugins' records by option, to be sent to another process."""
    return {o: {n: p for n, p in CHOICES[o].items() if p.is_users} for o in TABLES.values()}


def _run(path: Path) -> ModuleType:
    import cloudpickle

    if not path.is_file():
        raise FacecoreError(f"The plugin {path} does not exist.")
    loader = SourceFileLoader(f"facecore_plugin_{len(loaded)}", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # as a script can, it may import the files beside it
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise FacecoreError(_blame(path, error)) from error
    cloudpickle.register_pickle_by_value(module)  # joblib's workers cannot import it
    return module


def _slug(label: str) -> str:
    return re.sub(r"[\W_]+", "-", label.casefold()).strip("-")


def _new_name(path: Path, label: Any, taken: list[str], is_right_kind: bool, kind: str) -> str:
    if not isinstance(label, str) or not _slug(label) or not is_right_kind:
        raise FacecoreError(f"In the plugin {path.name}, {label!r} must be a label for {kind}.")
    # Links ignore punctuation, so names must differ by more than that.
    if _slug(label).replace("-", "") in (_slug(name).replace("-", "") for name in taken):
        raise FacecoreError(f"In the plugin {path.name}, the label {label!r} is already in use.")
    return _slug(label)


def _add(option: str, label: Any, function: Any, path: Path) -> str:
    table = CHOICES[option]
    taken = [*table, *(record.label for record in table.values())]
    name = _new_name(path, label, taken, callable(function), "a function")
    table[name] = Part(name, label, Guarded(function, path), OPEN_CHOICES[option])
    return name


def _listed(option: str, function: Callable[..., Any], label: str, path: Path) -> str:
    """The name of a function in a recipe. If the plugin did not list it, it takes `label`."""
    names = (n for n, p in CHOICES[option].items() if p.builder == Guarded(function, path))
    return next(names, "") or _add(option, f"{label} {option}", function, path)


def _blame(path: Path, error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    reason = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines, reason = [error.lineno], error.msg
    place = f" on line {lines[-1]}" if lines else ""
    return f"The plugin {path.name} failed{place}: {type(error).__name__}: {reason}"
