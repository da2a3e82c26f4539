import pytest

from tests.core.tokenizers.sources.test_formats import from_hub


@pytest.fixture(scope="session")
def bert_files():
    return from_hub(
        "bert-base-uncased", "tokenizer.json", "vocab.txt", "tokenizer_config.json", "config.json"
    )


@pytest.fixture
def mirror(hub, bert_files, monkeypatch):
    """The loopback Hub, used by this process. It has BERT's files as `some/bert`."""
    hub.repos["some/bert"] = dict(bert_files)
    return hub.serve_this_process(monkeypatch)
