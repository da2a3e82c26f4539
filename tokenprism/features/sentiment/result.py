"""From Sentiment's record to its result."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from tokenprism.features.batch.batching import Batch
from tokenprism.features.result import Result, T
from tokenprism.features.sentiment import experiments
from tokenprism.features.sentiment.doubts import Doubt, doubt_about
from tokenprism.features.sentiment.experiments import Effects, Padded, PaddingRuns
from tokenprism.features.sentiment.record import Sentiment
from tokenprism.i18n import N_
from tokenprism.models import embeddings
from tokenprism.models.classifier import Classifier, Prediction
from tokenprism.models.loading import CLASSIFIER
from tokenprism.models.running import Floats
from tokenprism.notes import Note
from tokenprism.text.lines import lines_of
from tokenprism.tokenizers.auto_tokenizer import loader_notes
from tokenprism.work.queue import A_MOMENT

_INSPECTING = ("attention", "words", "vectors")


class SentimentResult(Result[Sentiment]):
    record, model_kind = Sentiment, CLASSIFIER

    @property
    def classifier(self) -> Classifier:
        classifier: Classifier = self.resources.models[self.page.model]
        return classifier

    @cached_property
    def texts(self) -> list[str]:
        return lines_of(self.page.text, experiments.MOST_TEXTS)

    def _run(self, experiment: Callable[..., T], *inputs: Any, **options: Any) -> T:
        run = partial(experiment, self.classifier, *inputs, **options)
        return self.remember(experiment.__name__, (self.classifier.name, inputs), run, A_MOMENT)

    @cached_property
    def made(self) -> Batch:
        prepare = partial(experiments.prepare, self.classifier, self.texts)
        return self.remember("prepared", (self.classifier.name, self.texts), prepare)

    @cached_property
    def prediction(self) -> Prediction:
        return self._run(Classifier.run, self.made.input_ids, self.made.attention_mask)

    @cached_property
    def doubts(self) -> list[Doubt | None]:
        return [doubt_about(part) for (part,) in self.made.parts]

    @cached_property
    def padding_runs(self) -> PaddingRuns:
        page = self.page
        if page.use_ids:
            typed = experiments.usual_ids(self.classifier) if page.ids is None else page.ids
            return self._run(experiments.pad_typed, typed, page.more_pads)
        return self._run(experiments.pad_texts, self.texts, page.pads)

    @cached_property
    def bare_runs(self) -> tuple[tuple[Padded, Padded | None], ...]:
        return self._run(experiments.drop_special_tokens, self.texts)

    @cached_property
    def inspected(self) -> Batch:
        """The chosen text as a batch of its own, cut to what can be inspected."""
        text = self.texts[self.page.row if self.page.row < len(self.texts) else 0]
        prepare = partial(experiments.prepare, self.classifier, [text], experiments.LONGEST_INSPECTED)
        return self.remember("inspected", (self.classifier.name, text), prepare)

    @property
    def token(self) -> int:
        """The chosen position in `inspected`."""
        count, token = len(self.inspected.input_ids[0]), self.page.token
        return min(2, count - 1) if token is None or token >= count else token

    @cached_property
    def attended(self) -> Padded:
        ids = self.inspected.input_ids[0]
        return self._run(experiments.pad_and_run, ids, self.page.attention_pads, attentions=True)

    @property
    def attention(self) -> Floats:
        """The chosen layer and head, with the mask and without."""
        (layers, heads), page = self.attended.layers_and_heads or (1, 1), self.page
        layer = page.layer if page.layer <= layers else 1
        return self.attended.attention(layer - 1, page.head - 1 if 0 < page.head <= heads else None)

    @cached_property
    def effects(self) -> Effects:
        return self._run(experiments.leave_out_words, self.inspected)

    @cached_property
    def neighbours(self) -> list[tuple[int, float]]:
        token_id = self.inspected.input_ids[0][self.token]
        find = partial(embeddings.neighbours, self.classifier, token_id)
        return self.remember("neighbours", (self.classifier.name, token_id), find)

    def _notes(self) -> Iterator[Note]:
        for row, ((part,), doubt) in enumerate(zip(self.made.parts, self.doubts, strict=True)):
            if part.lost:
                cut = N_(
                    "Row {row} is cut: the model reads {limit:,} tokens, so it never sees the last {lost:,}."
                )
                yield Note(cut, {"row": row, "limit": self.classifier.max_length, "lost": part.lost}, "cut")
            if doubt:
                template = N_("This model cannot read row {row}, so its answer means little: {doubt}")
                yield Note(template, {"row": row, "doubt": doubt.reason}, "unreadable", warning=True)
        yield from loader_notes(self.classifier.tokenizer, self.texts)
        if self.page.tab in _INSPECTING and self.inspected.parts[0][0].lost:
            template = N_("To look inside it, the model is given only the text's first {count} tokens.")
            yield Note(template, {"count": len(self.inspected.input_ids[0])}, "cut")
