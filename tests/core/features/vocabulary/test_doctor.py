import json

import pytest
import tokenizers

import tokenprism
from tests.support import PRETRAINED, cli, load, write_folder
from tests.support.chats import SMOL, chat_tokenizer
from tokenprism.features.build.saving import folder_files


def kinds(tokenizer):
    return {finding.kind: finding for finding in tokenprism.doctor(tokenizer).findings}


@pytest.mark.slow
@pytest.mark.parametrize("name", PRETRAINED)
def test_sound_model_gets_no_error(name):
    assert tokenprism.doctor(load(name)).errors == 0


def test_careless_additions_and_settings_are_each_found(tmp_path):
    files = folder_files(load(SMOL))
    pipeline = json.loads(files["tokenizer.json"])
    pipeline["model"]["vocab"]["zqxzqx"] = 49_152
    library = tokenizers.Tokenizer.from_str(json.dumps(pipeline))
    library.add_tokens(["Müller", " the"])
    library.post_processor = tokenizers.processors.TemplateProcessing(
        "<|im_start|> $A", None, [("<|im_start|>", 1)]
    )
    settings = {"config.json": b'{"vocab_size": 49152}', "generation_config.json": b'{"eos_token_id": 0}'}
    write_folder(files | settings | {"tokenizer.json": library.to_str().encode()}, tmp_path)
    found = kinds(tokenprism.load(tmp_path))
    assert {kind: each.commonest for kind, each in found.items() if each.names} == {
        "too_many_entries": [" the", "Müller", "zqxzqx"],
        "stop_mismatch": ["<|im_end|>"],
        "undecodable": ["Müller"],
        "duplicate_entry": [" the"],
        "unreachable": ["zqxzqx"],
    }
    assert "doubled_start" in found
    done = cli("doctor", "-t", tmp_path, "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["format"]) == (3, 1)
    assert [each["kind"] for each in printed["findings"] if each["severity"] == "error"] == [
        "too_many_entries",
        "stop_mismatch",
    ]
    assert all(each["example"] and each["remedy"] for each in printed["findings"])


def test_template_that_rewrites_history_is_found():
    assert ["history_rewritten" in kinds(chat_tokenizer(name)) for name in ("qwen3", SMOL)] == [True, False]


@pytest.mark.parametrize(("stops", "errors"), [(50_257, 1), ([50_256, 50_257], 0)])
def test_model_without_a_template_needs_a_stop_id_that_a_token_has(tmp_path, stops, errors):
    settings = {"generation_config.json": json.dumps({"eos_token_id": stops}).encode()}
    write_folder(folder_files(load("gpt2")) | settings, tmp_path)
    tokenizer = tokenprism.load(tmp_path)
    assert (tokenprism.doctor(tokenizer).errors, "stop_mismatch" in kinds(tokenizer)) == (errors, errors)


def test_generation_settings_without_a_stop_id_hide_the_models_own(tmp_path):
    from transformers import AutoModelForCausalLM, GPT2Config

    config = GPT2Config(n_embd=2, n_layer=1, n_head=1)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    write_folder(folder_files(load("gpt2")) | {"generation_config.json": b'{"do_sample": false}'}, tmp_path)
    model = AutoModelForCausalLM.from_pretrained(tmp_path)
    written = model.generate(max_new_tokens=3, bos_token_id=0, sequence_bias=[[[50_256], 100.0]])
    assert written.tolist() == [[0, 50_256, 50_256, 50_256]]
    tokenizer = tokenprism.load(tmp_path)
    assert kinds(tokenizer)["stop_mismatch"].severity == "error"
    assert [note.kind for note in tokenprism.diff(load("gpt2"), tokenizer).problems] == ["stop_mismatch"]
