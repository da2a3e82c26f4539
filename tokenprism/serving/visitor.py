"""What a tab holds beside its pages' records."""

from tokenprism.records.fields import (
    Several,
    Switch,
    Text,
)
from tokenprism.records.record import Record


class Visitor(Record):
    """What belongs to no page, and goes into no link."""

    controls = Switch(False, in_link=False)
    memory_key = Text[str | None](None, in_link=False)
    """Under which the server holds this tab's uploads and tokenizers."""
    own = Several[str](in_link=False)
    names_used = Several[str](in_link=False)
    """Of own tokenizers, also of removed ones: a name is never given to another."""
    agreed = Several[str](in_link=False)
    """What the visitor, and not a link, asked to download."""
    agreed_models = Several[str](in_link=False)
    training = Text[str | None](None, in_link=False)
    """The name of the tokenizer that is being trained."""
