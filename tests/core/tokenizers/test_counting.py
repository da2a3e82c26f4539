import pytest

from tests.support import FRAGMENTS, PRETRAINED, load, reference
from tokenprism.text.corpus import built_in
from tokenprism.tokenizers.counting import count_whole

TEXT = "\r\n\n".join(" ".join([*sentences[:12], *FRAGMENTS]) for sentences in built_in().values())


@pytest.mark.parametrize("name", PRETRAINED)
def test_text_in_chunks_counts_as_the_library_counts_it_whole(name):
    chunks = [TEXT[at : at + 7_001] for at in range(0, len(TEXT), 7_001)]
    total = count_whole(load(name), chunks, special_tokens=True)
    assert (total.tokens, total.characters) == (len(reference(name)(TEXT, True)), len(TEXT))


def test_text_without_seams_may_pass_the_limit_of_encode():
    assert count_whole(load("byte"), ["茶" * 600_000] * 2).tokens == 3_600_000
