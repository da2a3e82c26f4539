"""One-click example texts."""

from components.shell import state
from components.widgets.examples import example_buttons
from tokenprism.i18n import _, language
from tokenprism.records.fields import Field
from tokenprism.records.pages import EXAMPLES


def _text(example: dict[str, str]) -> str:
    return example.get(language.get(), example["text"])


def text_examples(page: str, field: Field[str], *, label_above: bool = True) -> None:
    examples = {_(example["label"]): _text(example) for example in EXAMPLES[page]}
    example_buttons(
        f"{page}-example",
        examples,
        lambda text: state.choices().replace({field: text}),
        label_above=label_above,
    )


def point(page: str, text: str) -> str | None:
    """What the example in the editor is there to show, for as long as it is unchanged."""
    return next((_(example["point"]) for example in EXAMPLES[page] if _text(example) == text), None)
