"""What the operator allows. It comes from the environment alone, so a visitor cannot widen it."""

import os

CATALOG_ONLY = "TOKENPRISM_CATALOG_ONLY"


def catalog_only() -> bool:
    """Whether visitors are held to the catalogue."""
    return os.environ.get(CATALOG_ONLY, "").lower() not in ("", "0", "false", "f", "no", "n", "off")
