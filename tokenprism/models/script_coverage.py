"""Whether a model can read a text at all."""

from functools import lru_cache

import regex

from tokenprism.tokenizers.tokenizer import Tokenizer

_LETTER = regex.compile(r"\p{L}")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_LATIN_ONLY = 0.9
_MOSTLY_FOREIGN = 0.3


def foreign_to(tokenizer: Tokenizer, text: str) -> float | None:
    """The Latin share of the vocabulary, if that is nearly all of it and the text is in another script.

    The unknown share misses this: English BERT has a few hundred Chinese characters, and byte-level BPE
    can spell anything.
    """
    letters, others = len(_LETTER.findall(text)), len(_OTHER_LETTER.findall(text))
    if others > _MOSTLY_FOREIGN * letters and (share := _latin_share(tokenizer)) >= _LATIN_ONLY:
        return share
    return None


@lru_cache(maxsize=4)
def _latin_share(tokenizer: Tokenizer) -> float:
    entries = (tokenizer.token_bytes(i).decode(errors="ignore") for i in range(tokenizer.vocab_size or 0))
    lettered = list(filter(_LETTER.search, entries))
    return 1 - sum(1 for entry in lettered if _OTHER_LETTER.search(entry)) / max(len(lettered), 1)
