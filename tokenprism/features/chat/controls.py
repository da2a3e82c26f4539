"""Which tokens steer a chat model. Many are added tokens that are not marked special."""

import re

from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.tokenizer import Tokenizer

_BETWEEN_BARS = re.compile(r"<[|｜].*[|｜]>")
_TAG = re.compile(r"<[^<>\s]+>|\[[^\[\]\s]+\]")


def control_ids(tokenizer: Tokenizer, template: str) -> frozenset[int]:
    """The special tokens, and the added ones that are tags of the template or are spelt `<|so|>`."""
    added = (
        tokenizer.library.get_added_tokens_decoder() if isinstance(tokenizer, HuggingFaceTokenizer) else {}
    )
    tags = set(_TAG.findall(template))
    plain = {
        i for i, token in added.items() if token.content in tags or _BETWEEN_BARS.fullmatch(token.content)
    }
    # The unknown token comes from untyped text, unless it has a second role, as GPT-2's does.
    roles = tokenizer.roles()
    only_unknown = list(roles.values()).count(roles.get("unk_token", "")) < 2
    return (tokenizer.control_ids | plain) - ({tokenizer.unknown_id} if only_unknown else set())
