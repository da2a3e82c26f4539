import io
import json

import pytest

from tests.support import cli
from tokenprism.files.table import open_table

TURNS = [{"role": "user", "content": "Tea?"}, {"role": "assistant", "content": "Yes."}]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"messages": TURNS}, True),
        (TURNS, True),
        ({"id": 1, "messages": json.dumps(TURNS)}, True),
        ({"conversations": [{"from": "human", "value": "Tea?"}]}, True),
        ({"Instruction": "Tea?", "input": "", "Output": "Yes."}, True),
        ({"chosen": TURNS, "rejected": TURNS}, True),
        ({"translation": {"en": "Tea", "zh": "茶"}}, False),
        ({"text": "[1] Tea", "role": "title"}, False),
    ],
)
def test_chats_are_told_from_texts(row, expected):
    assert open_table(io.BytesIO(f"{json.dumps(row)}\n".encode() * 2), "a.jsonl").holds_chats is expected


def test_commands_point_to_check_and_still_count_a_named_column(tmp_path):
    (file := tmp_path / "chats.jsonl").write_text(json.dumps({"messages": TURNS}))
    refused = cli("compare", "-t", "gpt2", "--file", file)
    assert (refused.returncode, "tokenprism check" in refused.stderr) == (1, True)
    counted = cli("count", "-t", "gpt2", file, "--column", "messages.1.content", "--json")
    assert (json.loads(counted.stdout)["tokens"], "tokenprism check" in counted.stderr) == (2, True)
