import pytest

from tokenprism import TokenprismError
from tokenprism.features.algorithms.typed_vocabulary import split_with


def pieces(vocabulary, text):
    return [[piece.text for piece in word] for word in split_with(vocabulary, text).words]


@pytest.mark.parametrize(
    "vocabulary",
    [
        "errrr</w> tain</w> moun est</w> high the</w> a</w>",
        "errrr</w>, tain</w>，moun、est</w>\nhigh\tthe</w>,a</w>",
        "['errrr</w>', 'tain</w>', 'moun', 'est</w>', 'high', 'the</w>', 'a</w>']",
        "[“errrr</w>”, “tain</w>”, “moun”, “est</w>”, “high”, “the</w>”, “a</w>”]",
        '{"errrr</w>": 0, "tain</w>": 1, "moun": 2, "est</w>": 3, "high": 4, "the</w>": 5}',
    ],
)
@pytest.mark.parametrize("text", ["the highest mountain", "the</w> highest</w> mountain</w>"])
def test_tutorials_example_splits_however_its_vocabulary_is_pasted(vocabulary, text):
    assert pieces(vocabulary, text) == [["the</w>"], ["high", "est</w>"], ["moun", "tain</w>"]]


def test_entries_say_which_rule_applies():
    assert pieces("茶 茶水 水平 平", "茶水平x") == [["茶水", "平", "[UNK]"]]
    assert pieces("tea ##pot pot", "teapot teapots") == [["tea", "##pot"], ["[UNK]"]]
    assert pieces("▁tea pot ▁", "teapot pot") == [["▁tea", "pot"], ["▁", "pot"]]
    assert pieces("tea , pot", "tea, pot") == [["tea"], [","], ["pot"]]


@pytest.mark.parametrize(
    ("vocabulary", "text", "said"), [(" ", "a", "is empty"), ("a", "a" * 1_001, "1,000")]
)
def test_empty_vocabulary_and_long_text_are_refused(vocabulary, text, said):
    with pytest.raises(TokenprismError, match=said):
        split_with(vocabulary, text)
