import json
import socket

import pytest

from tests.support import cli, reference
from tokenprism.text.corpus import built_in

TEXT = "今天天气很好，我们去喝茶吧。\r\ntea\r\n"


def test_argument_file_and_standard_input_agree(tmp_path):
    (tmp_path / "text.txt").write_bytes(TEXT.encode("gbk"))
    for done in (
        cli("encode", TEXT, "--json"),
        cli("encode", "--file", tmp_path / "text.txt", "--json"),
        cli("encode", "--json", stdin=TEXT.encode()),
    ):
        assert json.loads(done.stdout)["ids"] == reference("gpt2")(TEXT, True)


def test_terminal_gets_colour_and_a_pipe_gets_bars():
    assert cli("encode", "Hi 爱").stdout.splitlines()[:2] == ["Hi|·爱³", "[17250, 13328, 230, 109]"]
    assert "\x1b[" in cli("encode", "Hi", env={"FORCE_COLOR": "1", "NO_COLOR": ""}).stdout


def test_escape_codes_in_the_text_do_not_reach_the_terminal():
    assert "\x1b" not in cli("encode", "\x1b[2J", "-t", "char").stdout


def test_decode_reads_what_encode_printed():
    printed = cli("encode", "Hi 爱", "--json").stdout.encode()
    assert cli("decode", stdin=printed).stdout == "Hi 爱\n"
    assert (
        json.loads(cli("decode", "101", "2057", "-t", "bert-base-uncased", "--json").stdout)["text"]
        == "[CLS] we"
    )


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["decode", "99999"], b"", "ID 99999"),
        (["encode", "--file", "missing.txt"], b"", "Could not open “missing.txt”"),
        (["encode", "--encoding", "utf-8"], b"\xff\xfe\xfd", "is not valid"),
        (["encode", "--encoding", "klingon"], b"a", "is not an encoding"),
        (["encode"], b"a" * 1_000_001, "more than 1,000,000 characters"),
    ],
    ids=["id", "path", "bytes", "encoding", "length"],
)
def test_bad_input_gets_a_message_and_status_1(arguments, stdin, message):
    done = cli(*arguments, stdin=stdin)
    assert done.returncode == 1
    assert message in done.stderr


def test_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in cli("app", "--port", taken.getsockname()[1]).stderr


def test_count_command_reads_a_column_or_a_pipe(tmp_path):
    texts = built_in()["zh-Hans"][:5]
    tokens = sum(len(reference("bert-base-chinese")(text, False)) for text in texts)
    (tmp_path / "a.csv").write_bytes(
        "\n".join(["编号;评论", *(f"1;{text}" for text in texts), "2;"]).encode("gbk")
    )
    command = ["count", "-t", "bert-base-chinese", "--json"]
    done = cli(*command, "--file", tmp_path / "a.csv", "--column", "评论")
    assert json.loads(done.stdout).items() >= {"rows": 5, "tokens": tokens}.items()
    assert "nothing in “评论”: 1" in done.stderr
    piped = cli(*command, "--special-tokens", "--format", "text", stdin="\n".join(texts).encode())
    assert json.loads(piped.stdout)["tokens"] == tokens + 2 * 5


def test_compare_command_goes_on_past_a_tokenizer_that_fails():
    done = cli("compare", "今天天气很好", "-t", "t5-small", "-t", "not a name", "-t", "word", "--json")
    t5, failed, word = json.loads(done.stdout)["tokenizers"]
    assert (t5["loses_text"], t5["fewest"], word["fewest"], word["tokens"]) == (True, False, True, 3)
    assert "not a Hub ID" in failed["error"]
    assert done.returncode == 1


def test_compare_command_gives_the_share_of_rows_cut():
    done = cli(
        "compare", "-t", "char", "-t", "byte", "--max-length", "3", stdin="tea\n茶叶\nmilk\nok\n".encode()
    )
    assert [line.split()[-1] for line in done.stdout.splitlines()[:3]] == ["cut", "25.0%", "50.0%"]


def test_count_takes_documents_whole_and_names_what_it_skips(tmp_path):
    texts = {"a.md": "# Tea\r\n\r\nGreen tea.\n\n", "inner/b.txt": "茶\n\n  绿茶\n"}
    (tmp_path / "inner").mkdir()
    (tmp_path / ".git").mkdir()
    for name, text in {**texts, "c.png": "".join(map(chr, range(32))) * 99, ".git/config": "tea"}.items():
        (tmp_path / name).write_bytes(text.encode())
    done = cli("count", tmp_path, tmp_path / "a.md", "--json")
    counts = {str(tmp_path / name): len(reference("gpt2")(text, False)) for name, text in texts.items()}
    result = json.loads(done.stdout)
    assert {each["file"]: each["tokens"] for each in result["files"]} == counts
    assert result["tokens"] == sum(counts.values())
    assert result["skipped"] == [str(tmp_path / ".git"), str(tmp_path / "c.png")]
    assert "c.png" in done.stderr


def test_decode_takes_back_the_ids_of_a_long_text_that_holds_a_list():
    text = "ids=[1, 2] " + "爱" * 150_000
    assert cli("decode", stdin=str(reference("gpt2")(text, False)).encode()).stdout == text + "\n"
    assert cli("decode", stdin=cli("encode", text[:99], "--json").stdout.encode()).stdout == text[:99] + "\n"
