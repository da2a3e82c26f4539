import pytest

from tokenprism import settings
from tokenprism.serving import access
from tokenprism.tokenizers.catalog import USUAL_CLASSIFIER


def refusal(name, own=(), agreed=()):
    return access.tokenizer_refusal(name, own=own, agreed=agreed)


def test_catalogue_and_the_visitors_own_need_no_consent():
    assert refusal("gpt2") is refusal("own:a", own=["own:a"]) is None
    assert access.model_refusal(USUAL_CLASSIFIER, agreed=()) is None


def test_other_names_wait_for_the_visitors_click():
    assert isinstance(refusal("some/bert"), access.NeedsConsentError)
    assert isinstance(access.model_refusal("some/bert", agreed=()), access.NeedsConsentError)
    assert refusal("some/bert", agreed=["some/bert"]) is None


def test_another_visitors_tokenizer_is_refused_even_after_a_click():
    assert "own:a" in str(refusal("own:a", agreed=["own:a"]))


@pytest.mark.parametrize("name", ["some/bert", "local:missing"])
def test_visitor_cannot_widen_a_server_that_offers_only_its_catalogue(monkeypatch, name):
    monkeypatch.setenv(settings.CATALOG_ONLY, "1")
    assert "only its catalogue" in str(refusal(name, agreed=[name]))
    assert "only its catalogue" in str(access.model_refusal(name, agreed=[name]))
