"""The docs' Python examples run as doctests. These are their commands, links and lists."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from typer.testing import CliRunner

from tests.support import ggufs, load
from tokenprism.cli import cli
from tokenprism.features.pages import RECORDS
from tokenprism.text.corpus import built_in

ROOT = Path(__file__).parents[2]
DOCS = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
EXAMPLES = ROOT / "docs" / "examples"
TRANSCRIPTS = {
    found
    for doc in DOCS
    for found in re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", doc.read_text(encoding="utf-8"))
}
COMMANDS = [
    line
    for doc in DOCS
    for line in re.findall(
        r"^tokenprism (?!app|download|diff -t my-model).*", doc.read_text(encoding="utf-8"), re.MULTILINE
    )
    if " -" in line
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[1])
def test_command_runs(command, tmp_path, monkeypatch):
    if "cl100k" in command:
        load("cl100k_base")
    monkeypatch.chdir(tmp_path)
    Path("reviews.csv").write_text("\n".join(["review", *built_in()["zh-Hans"]]), encoding="utf-8")
    Path("reviews.jsonl").write_text('{"text": "tea"}\n')
    shutil.copy(EXAMPLES / "tea.md", tmp_path)
    shutil.copy(hf_hub_download("google-t5/t5-small", "spiece.model"), "spiece.model")
    done = CliRunner().invoke(cli, shlex.split(command)[1:], catch_exceptions=False)
    assert (done.exit_code, bool(done.stdout)) == (0, True), done.stderr


@pytest.mark.parametrize(("command", "shown"), sorted(TRANSCRIPTS), ids=lambda text: text.split()[:2][-1])
def test_command_prints_what_the_docs_show(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    if "gguf" in command:
        ggufs.converted(load("smollm2-instruct"), "my-model.gguf", "smollm", padding=0, eos_token_id=0)
    printed = CliRunner().invoke(cli, shlex.split(command)[1:], catch_exceptions=False).stdout
    parts = (re.escape(" ".join(part.split())) for part in shown.split("…"))
    assert re.fullmatch(".*".join(parts), " ".join(printed.split())), printed


def test_example_course_is_the_one_that_is_explained():
    course, doc = (
        file.read_text(encoding="utf-8") for file in (EXAMPLES / "tea.md", ROOT / "docs/courses.md")
    )
    assert course in doc


def test_every_link_between_docs_leads_somewhere():
    for doc in DOCS:
        for path, anchor in re.findall(r"\]\((?!/)([^)#:]*)(?:#([^)]*))?\)", doc.read_text(encoding="utf-8")):
            target = doc.parent / path if path else doc
            assert target.exists(), (doc.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ], (doc.name, anchor)


def test_every_link_parameter_is_listed():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "links.md").read_text(encoding="utf-8")))
    assert {name for record in RECORDS.values() for name in record.parameters()} <= listed
