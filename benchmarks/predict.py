"""A language model beside a bare forward pass: `python -m benchmarks.predict [MODEL]`."""

import sys
import threading
from collections.abc import Callable
from functools import partial

import psutil
import torch

import tokenprism
from benchmarks.core import ratio, seconds
from benchmarks.texts import prose
from tokenprism.features.predict.forecasts import forecast
from tokenprism.models.language_model import LanguageModel
from tokenprism.models.prompt_cache import PromptCache
from tokenprism.tokenizers.catalog import USUAL_LANGUAGE_MODEL


def text_of(model: LanguageModel, length: int) -> str:
    """It takes `length` tokens with the start token."""
    return model.tokenizer.decode(model.tokenizer.encode(prose("en", 8 * length)).ids[: length - 1])


def forward(model: LanguageModel, text: str, *, kept: int = 0) -> Callable[[], object]:
    """With the logits of the last `kept` positions, or of all."""
    ids = torch.tensor([model.prompt(text).ids])

    def run() -> object:
        with torch.inference_mode():
            return model.model(ids, use_cache=False, logits_to_keep=kept)

    return run


def appending(model: LanguageModel, text: str) -> float:
    cache = PromptCache()
    best = forecast(model, text, cache=cache).next.top(1)[0]
    return seconds(lambda: forecast(model, text, appended=[best.id], cache=cache).next.top(10))


def extra_megabytes(work: Callable[[], object]) -> float:
    """The peak of resident memory, over that before."""
    process, thread = psutil.Process(), threading.Thread(target=work)
    sizes = [process.memory_info().rss]
    thread.start()
    while thread.is_alive():
        thread.join(0.002)
        sizes.append(process.memory_info().rss)
    return float(max(sizes) - sizes[0]) / 1e6


def main() -> None:
    model = tokenprism.load_language_model(sys.argv[1] if sys.argv[1:] else USUAL_LANGUAGE_MODEL)
    longest = text_of(model, model.max_length)
    # First, while the process has no freed memory to use again.
    ours, bare = extra_megabytes(partial(model.surprisal, longest)), extra_megabytes(forward(model, longest))
    print("| Case | Measured | Target |\n|---|--:|--:|")
    for length in (10, 500):
        text = text_of(model, length)
        for run, kept in ((model.next_tokens, 1), (model.surprisal, 0)):
            times = ratio(
                partial(seconds, partial(run, text)), partial(seconds, forward(model, text, kept=kept)), 9
            )
            print(
                f"| `{run.__name__}` on {length} tokens, over a bare pass | {times:.2f} | 1.2 |", flush=True
            )
    share = ratio(partial(appending, model, text), partial(seconds, partial(model.next_tokens, text)))
    print(f"| Appending a token to 500, over running them afresh | {share:.2f} | 0.33 |")
    memory = f"{ours:.0f} MB; a bare pass, {bare:.0f} MB"
    print(f"| Memory for `surprisal` on {model.max_length:,} tokens | {memory} | |")


if __name__ == "__main__":
    main()
