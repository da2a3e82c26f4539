import hashlib
import json
import os
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

from scripts.harness import free_port
from tests.support import cli
from tests.support.fake_hub import TOKEN
from tokenprism.errors import NetworkError, NotFoundError
from tokenprism.tokenizers.loading import load_named
from tokenprism.tokenizers.sources import rank_files

REPO = "openai-community/gpt2"


@pytest.fixture
def encode(hub):
    hub.repos[REPO] = {"tokenizer.json": Path(hf_hub_download(REPO, "tokenizer.json")).read_bytes()}
    return lambda name="gpt2", **env: cli("encode", "Hi", "-t", name, "--json", env=hub.env | env)


def test_download_uses_the_mirror_and_happens_once(hub, encode):
    assert json.loads(encode().stdout)["ids"] == [17250]
    assert [method for method, _path in hub.requests].count("GET") == 1
    hub.requests.clear()
    assert json.loads(encode().stdout)["ids"] == [17250]
    assert json.loads(encode(HF_HUB_OFFLINE="1").stdout)["ids"] == [17250]
    assert hub.requests == []


def test_offline_mode_asks_nobody_and_says_so(hub, encode):
    assert "HF_HUB_OFFLINE is set" in encode(HF_HUB_OFFLINE="1").stderr
    assert hub.requests == []


def test_dead_network_names_the_host_and_the_remedy(encode):
    dead = f"http://127.0.0.1:{free_port()}"
    done = encode(HF_ENDPOINT=dead)
    assert done.returncode == 1
    assert f"Could not reach “{dead}”" in done.stderr
    assert "HF_ENDPOINT" in done.stderr
    assert encode("word", HF_ENDPOINT=dead).returncode == 0


def test_gated_repository_opens_with_a_token(hub, encode):
    hub.gated.add(REPO)
    assert "is gated" in encode().stderr
    assert json.loads(encode(HF_TOKEN=TOKEN).stdout)["ids"] == [17250]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nobody/nothing", "has no repository “nobody/nothing”"),
        ("bert-base-uncassed", "did you mean “bert-base-uncased”"),
        ("not a name!", "is not a Hub ID"),
        ("some/images", "no tokenizer files"),
    ],
)
def test_wrong_name_gets_its_own_message(hub, encode, name, message):
    hub.repos["some/images"] = {"config.json": b"{}"}
    assert message in encode(name).stderr


@pytest.mark.parametrize(("status", "message"), [(403, "refused"), (503, "answered HTTP 503")])
def test_server_fault_is_reported_with_its_status(hub, encode, status, message):
    hub.status = status
    assert message in encode().stderr


def test_repository_code_is_not_run(hub, encode):
    settings = {"tokenizer_class": "BertTokenizer", "auto_map": {"AutoTokenizer": ["own.Tokenizer", None]}}
    hub.repos["own/code"] = {"vocab.txt": b"[UNK]\n", "tokenizer_config.json": json.dumps(settings).encode()}
    assert "--trust-remote-code" in encode("own/code").stderr


def test_visitor_cannot_name_a_path():
    with pytest.raises(NotFoundError, match="not a Hub ID"):
        load_named(hf_hub_download(REPO, "tokenizer.json"))


def test_rank_file_is_checked_reported_and_fetched_once(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "ranks"))
    data, heard = b"YQ== 0\n" * 1000, []
    hub.repos["a/b"] = {"ranks": data}
    url = f"{hub.url}/a/b/resolve/main/ranks"
    with pytest.raises(NetworkError, match="arrived damaged"):
        rank_files.fetch(url, "0" * 64)
    for _ in range(2):
        path = rank_files.fetch(url, hashlib.sha256(data).hexdigest(), lambda *report: heard.append(report))
        assert path.read_bytes() == data
    assert heard[-1] == ("ranks", len(data), len(data))
    assert len(hub.requests) == 2
    with pytest.raises(NetworkError, match="TIKTOKEN_CACHE_DIR"):
        rank_files.fetch(url + "-missing", "0" * 64)


def test_rank_file_is_kept_under_hf_home_and_the_environment_is_left_alone(hub, tmp_path, monkeypatch):
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)
    monkeypatch.setattr(constants, "HF_HOME", str(tmp_path))
    hub.repos["a/b"], before = {"ranks": b"YQ== 0"}, dict(os.environ)
    path = rank_files.fetch(f"{hub.url}/a/b/resolve/main/ranks", hashlib.sha256(b"YQ== 0").hexdigest())
    assert (path.parent, dict(os.environ)) == (tmp_path / "tiktoken", before)
