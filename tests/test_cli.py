import json
import socket

import pytest

from tests.support import cli, reference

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
