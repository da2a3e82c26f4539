"""Print the lowest version of each dependency that `pyproject.toml` allows, for `make lowest`."""

import re
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    for requirement in project["project"]["dependencies"]:
        # On Linux, an older torch is only to be had with gigabytes of CUDA.
        if not requirement.startswith("torch"):
            print(re.split("[,;]", requirement)[0].replace(">=", "=="))
