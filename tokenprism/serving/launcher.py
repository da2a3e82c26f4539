"""Start the Streamlit app."""

import os
import socket
from collections.abc import Mapping
from pathlib import Path

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_


def app_script() -> Path:
    """A wheel carries the app under `_app`; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    return (package / "_app" if (package / "_app").is_dir() else package.parent) / "server.py"


def launch(*, host: str, port: int | None, browser: bool, allowed: Mapping[str, str]) -> None:
    """Serve until interrupted. Without a port, Streamlit takes the first free one from 8501.

    `allowed` holds the variables of `settings`.
    """
    from streamlit.web import cli

    arguments = ["run", str(app_script()), f"--server.address={host}"]
    try:
        socket.create_server(
            (host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        template = N_("Cannot listen on {address} ({reason}). Choose another --port or --host.")
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise TokenprismError(template, address=f"{host}:{port or 8501}", reason=reason) from error
    if port:
        arguments.append(f"--server.port={port}")
    if host in ("0.0.0.0", "::"):
        # Given a wildcard, Streamlit asks an outside service for this machine's public address.
        arguments.append(f"--browser.serverAddress={socket.gethostname()}")
    if not browser:
        arguments.append("--server.headless=true")
    os.environ.update(allowed)
    cli.main(arguments, prog_name="tokenprism")
