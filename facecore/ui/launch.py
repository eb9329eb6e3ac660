"""`facecore app`: start the server."""

import signal
from collections.abc import Sequence
from pathlib import Path

from facecore.imports import loading_libraries
from facecore.paths import APP_ROOT

BUNDLED_SETTINGS = APP_ROOT / ".streamlit" / "config.toml"


def launch(flags: Sequence[str], *, for_class: bool, port: int | None, gallery: str | None) -> int:
    """Serve until stopped. `flags` go to Streamlit, and win over everything else."""
    # No KeyboardInterrupt, so no traceback. Once it is up, the server still closes in good order.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with loading_libraries():
        from streamlit.web.cli import main as streamlit

    if gallery is not None:
        from facecore.ui import prepared

        prepared.load(gallery)
    _let_the_users_settings_win()
    _skip_needless_searches()
    ours = ["--server.address", "0.0.0.0"] if for_class else []
    ours += [] if port is None else ["--server.port", str(port)]
    return int(streamlit(["run", str(APP_ROOT / "app.py"), *ours, *flags], prog_name="streamlit"))


def _let_the_users_settings_win() -> None:
    """The last file read wins, and Streamlit would read the one beside app.py last."""
    from streamlit import config

    usual = config.get_config_files

    def bundled_first(file_name: str) -> list[str]:
        return sorted(usual(file_name), key=lambda file: Path(file) != BUNDLED_SETTINGS)

    config.get_config_files = bundled_first


def _skip_needless_searches() -> None:
    """Streamlit looks through every package for components, and every module for a REPL."""
    from streamlit import delta_generator
    from streamlit.components.v2 import manifest_scanner

    manifest_scanner.scan_component_manifests = list  # type: ignore[assignment]
    delta_generator._use_warning_has_been_displayed = True
