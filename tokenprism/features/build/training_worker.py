"""The program in which a library trains. It imports nothing of this project, so that it starts quickly."""

import io
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import Any


def serve(messages: Iterator[Any]) -> Iterator[bytes | str]:
    """The job comes first, then lists of texts, then None. The answer is the model's file, or why not."""
    job = next(messages)
    try:
        yield _train(job, chain.from_iterable(takewhile(lambda texts: texts is not None, messages)))
    except BaseException as error:  # a Rust panic is no Exception
        yield " ".join(str(error).split())


def _train(job: Any, texts: Iterator[str]) -> bytes:
    """`job` is sentencepiece's options, or a pipeline of `tokenizers` and its trainer."""
    if isinstance(job, dict):
        import sentencepiece

        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=texts, model_writer=model, **job)
        return model.getvalue()
    library, trainer = job
    library.train_from_iterator(texts, trainer)
    return str(library.to_str()).encode()
