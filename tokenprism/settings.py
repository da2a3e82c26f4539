"""What the operator allows. It comes from the environment alone, so a visitor cannot widen it."""

import os
from pathlib import Path

CATALOG_ONLY = "TOKENPRISM_CATALOG_ONLY"
TOKENIZERS_DIR = "TOKENPRISM_TOKENIZERS_DIR"
TRUST_REMOTE_CODE = "TOKENPRISM_TRUST_REMOTE_CODE"
COURSE = "TOKENPRISM_COURSE"
DOWNLOAD_LIMIT = "TOKENPRISM_DOWNLOAD_LIMIT"
TRAINING_MEMORY = "TOKENPRISM_TRAINING_MEMORY"
USUAL_DOWNLOAD_MB, USUAL_TRAINING_MB = 5_000, 700
LOCAL = "local:"
"""What the name of one of the operator's tokenizers starts with."""
OWN = "own:"
"""What the name of one of a visitor's own starts with."""


def catalog_only() -> bool:
    """Whether visitors are held to the catalogue."""
    return os.environ.get(CATALOG_ONLY, "").lower() not in ("", "0", "false", "f", "no", "n", "off")


def course() -> Path | None:
    return Path(path) if (path := os.environ.get(COURSE)) else None


def download_mb() -> int:
    """The disk that all visitors' downloads from the Hub may take."""
    return int(os.environ.get(DOWNLOAD_LIMIT) or USUAL_DOWNLOAD_MB)


def training_mb() -> int:
    """The memory that one visitor's training may take."""
    return int(os.environ.get(TRAINING_MEMORY) or USUAL_TRAINING_MB)


def local_tokenizers() -> dict[str, Path]:
    """What the operator's folder holds, by name. A visitor picks a name here, and never gives a path."""
    folder = os.environ.get(TOKENIZERS_DIR)
    paths = sorted(Path(folder).glob("[!.]*")) if folder else []
    return {LOCAL + path.name: path for path in paths}


def trusted() -> list[str]:
    """The repositories whose own code may run."""
    return os.environ.get(TRUST_REMOTE_CODE, "").replace(",", " ").split()
