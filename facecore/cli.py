"""The `facecore` command: its arguments. The work is in commands.py, imported only when needed."""

import argparse
import io
import sys
from collections.abc import Sequence

from facecore.catalogue import DISTANCES, FEATURES, RULES
from facecore.errors import FacecoreError
from facecore.imports import loading_libraries
from facecore.recipe import PRESETS

SOURCES = "orl, a downloaded set, a folder, an archive, arrays or a saved gallery"
EVERYDAY_NAMES = {"edges": "hog"}


def _add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE",
        help="run your Python file, and offer its rules, distances and recipes",
    )


def load_plugins(argv: list[str]) -> list[str]:
    """Load them before anything else is parsed, since they add choices. Return the other flags."""
    parser = argparse.ArgumentParser(prog="facecore", add_help=False)
    _add_plugin_flag(parser)
    arguments, others = parser.parse_known_args(argv)
    for file in arguments.plugin:
        from facecore.plugins import load_plugin

        load_plugin(file)
    return others


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="facecore", description="Face recognition, shown.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, summary: str, *parents: argparse.ArgumentParser
    ) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=parents)

    framing, method, output = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    framing.add_argument(
        "--framing",
        choices=("auto", "faces", "whole"),
        default="auto",
        help="find and crop the faces, or use the images whole (default: judge by the set)",
    )
    framing.add_argument(
        "--reading",
        action="append",
        metavar="KEY",
        help="where the people's names are, such as folder:2 or column:name; `import` lists the "
        "choices (default: the likeliest). Repeat it to give one for each source",
    )
    framing.add_argument("--size", help="working size, such as 64 or 92x112")
    method.add_argument("--gallery", default="orl", help=f"{SOURCES} (default: orl)")
    method.add_argument("--label", help="what to recognise (default: person, or else the first)")
    method.add_argument("--method", choices=PRESETS, default="best", help="default: best")
    method.add_argument("--distance", choices=DISTANCES, help="default: euclidean; best: cosine")
    method.add_argument(
        "--features",
        choices=FEATURES,
        type=lambda name: EVERYDAY_NAMES.get(name, name),
        help="what the method looks at; edges is hog (default: the method's own)",
    )
    method.add_argument("--selection", choices=RULES, help="how PCA's components are ranked")
    method.add_argument("--cutoff", type=float, help="for pca90 and dpca (default: 0.9)")
    method.add_argument("--components", type=int, help="keep this many components instead")
    _add_plugin_flag(method)
    output.add_argument("--json", action="store_true", help="print JSON")

    app = command("app", "Start the app.")
    app.epilog = "Any Streamlit setting also works as a flag, as in --server.headless true."
    app.add_argument(
        "--class", dest="for_class", action="store_true", help="let others on this network in"
    )
    app.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    app.add_argument("--gallery", metavar="FILE", help="open on this set, for every visitor")
    _add_plugin_flag(app)
    recognise = command("recognise", "Name the face in each photo.", method, framing, output)
    recognise.add_argument("photos", nargs="+", metavar="PHOTO")
    recognise.add_argument("--threshold", type=float, help="name a person up to this distance")
    evaluate = command("evaluate", "Measure a method's accuracy.", method, framing, output)
    evaluate.add_argument(
        "--split",
        help="first:N, odd-even, random:N, kfold:K, people:K, leave-one-out, leave-person-out, "
        "or the set's own: given, validation or subsets (default: given, where there is one)",
    )
    evaluate.add_argument("--seed", type=int, default=0, help="of random splits (default: 0)")
    evaluate.add_argument("--jobs", type=int, help="processes to use; -1 is one a core")
    importing = command("import", "Save a set, or several joined, as one gallery file.", framing)
    importing.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCES)
    importing.add_argument(
        "--keep-apart", action="store_true", help="a name in two sources means two people"
    )
    importing.add_argument("-o", "--output", required=True, metavar="FILE")
    download = command("download", "Fetch a research set into the cache.")
    download.add_argument("name", choices=("yale", "yale64", "london", "ar"))
    reproduce = command("reproduce", "Run a published study again.", output)
    reproduce.add_argument("study", choices=("dpca", "svm", "cca"))
    reproduce.add_argument("--data", metavar="PATH", help="the study's file, or a folder with it")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if some photo could not be read, and 2 if nothing could be done."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows pipes cannot encode every name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(load_plugins(list(sys.argv[1:] if argv is None else argv)))
    except FacecoreError as error:
        print(f"facecore: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _run(argv: list[str]) -> int:
    parser = build_parser()
    app, flags = parser.parse_known_args(argv)
    if app.command == "app":
        from facecore.ui.launch import launch

        return launch(flags, for_class=app.for_class, port=app.port, gallery=app.gallery)
    arguments = parser.parse_args(argv)
    with loading_libraries():
        from facecore.commands import COMMANDS

        if hasattr(arguments, "method"):  # only these commands need scikit-learn
            import facecore.training.verdict  # noqa: F401

    return COMMANDS[arguments.command](arguments)
