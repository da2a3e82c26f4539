"""From Algorithms' record to its result."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial

from tokenprism.features.algorithms import contest, runs, splitting
from tokenprism.features.algorithms.corpus import count_words
from tokenprism.features.algorithms.merging import Step
from tokenprism.features.algorithms.record import Algorithms
from tokenprism.features.algorithms.splitting import Splitter
from tokenprism.features.algorithms.typed_vocabulary import Split, split_with
from tokenprism.features.algorithms.unigram import Round
from tokenprism.features.result import Result
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.work.queue import A_MOMENT


class AlgorithmsResult(Result[Algorithms]):
    record = Algorithms

    @cached_property
    def words(self) -> Counter[str]:
        return count_words(self.page.sample.training)

    @cached_property
    def steps(self) -> list[Step]:
        """Of BPE or of WordPiece, by the tab."""
        page, words = self.page, self.words
        if page.tab == "bpe":
            slot, train = f"bpe-{page.bytes}", partial(runs.bpe_steps, words, on_bytes=page.bytes)
        else:
            slot, train = "wordpiece", partial(runs.wordpiece_steps, words)
        return self.remember(slot, page.sample.training, train, A_MOMENT)

    def splitter(self, step: int) -> Splitter:
        """For new words, with the tab's vocabulary after that step."""
        if self.page.tab == "unigram":
            return splitting.with_unigram(self.rounds[step])
        if self.page.tab == "bpe":
            return splitting.with_bpe(self.steps[: step + 1], on_bytes=self.page.bytes)
        return splitting.with_wordpiece(self.steps[: step + 1])

    @cached_property
    def rounds(self) -> list[Round]:
        train = partial(runs.unigram_rounds, self.words)
        return self.remember("unigram", self.page.sample.training, train, A_MOMENT)

    @cached_property
    def contest(self) -> dict[int, dict[str, contest.Entry]]:
        """By vocabulary size and method."""
        return self.remember("contest", self.page.sample, partial(contest.run, self.page.sample), A_MOMENT)

    @property
    def size(self) -> int:
        sizes = list(self.contest)
        return self.page.size if self.page.size in sizes else sizes[len(sizes) // 2]

    @property
    def longest_match(self) -> Split:
        return split_with(self.page.vocabulary, self.page.sentence)

    def _notes(self) -> Iterator[Note]:
        if self.page.tab == "contest" and all(
            each.total.loses_text for each in self.contest[self.size].values()
        ):
            template = N_(
                "The unseen text has many characters that this small corpus lacks, and no method here "
                "can spell those. Real tokenizers learn from far more, or fall back on bytes."
            )
            yield Note(template, kind="unknown_text")
