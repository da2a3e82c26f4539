"""Compare two tokenizers: their entries, their settings, and the IDs that they give."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

from tokenprism.features.vocabulary.differences.verdict import Change, ChatDifference, Diff, Entry
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.mismatch import mismatch
from tokenprism.tokenizers.tokenizer import Tokenizer

_SENTENCES_A_LANGUAGE = 3
_SAMPLED_ENTRIES = 5
_RENUMBERED = N_("The model will misread text. Entries that are gone or have another ID: {count:,}.")
_SPLIT = N_(
    "Some text will be split into other tokens than before: {count:,} of {total:,} samples, such as {text}."
)
_OTHER_LIBRARIES = N_(
    "They are stored in different formats, so their settings cannot be compared. Their results on sample "
    "texts are."
)
# Each is where pipelines often part ways: digits, spaces, case, accents, code and rare characters.
AWKWARD_TEXTS = (
    "Steps:\n\n1. mix",
    "In 2024, 1234567 people paid $3.50.",
    "  two  spaces,\ta tab and a line break\r\n ",
    "I'M sure they'll say HelloWorld isn't OK.",
    "Müller's piñata, cafe\u0301, ﬁne ①Ａ",
    "def area(r):\n    return 3.14 * r ** 2  # a/b\n",
    "👩‍🚀 👍🏽 𠮷野家\u200b\u00a0!",
)


def diff(old: Tokenizer, new: Tokenizer, texts: Sequence[str] = ()) -> Diff:
    """What changed from one tokenizer to another. `texts` are tried before the built-in samples.

    >>> from tokenprism import load
    >>> diff(load("gpt2"), load("bert-base-uncased")).verdict.value
    'incompatible'
    """
    # Imported here so that the splitters start without the tokenizer libraries.
    from tokenprism.features.vocabulary.differences import behaviour, changes, contents, settings
    from tokenprism.tokenizers.auto_tokenizer import copy_notes

    before, after = contents.contents_of(old), contents.contents_of(new)
    added, removed, moved = _entries(before.ids, after.ids)
    old_settings, new_settings = settings.settings_of(old), settings.settings_of(new)
    found: list[Change] = []
    same_library, is_served = before.library == after.library, bool(old.facts.served or new.facts.served)
    if is_served:
        found += changes.rule_changes(before, after)
    elif same_library:
        found += changes.stage_changes(before, after)
    has_other_rules = is_served and bool(found)
    if same_library:
        is_own = all(side.max_length == side.facts.tokenizer_limit for side in (old, new))
        limit = "model_max_length" if is_own else "max_length"
        found += changes.changed("settings", *({limit: side.max_length} for side in (old, new)))
    if not is_served:  # a server uses few of the roles, and those are tried below
        found += changes.changed(
            "special_tokens", *settings.comparable_roles(old, new, old_settings, new_settings)
        )
    if same_library:
        shared = [p for p in before.token_options | after.token_options if p in before.ids and p in after.ids]
        options = ({piece: side.token_options.get(piece) for piece in shared} for side in (before, after))
        found += changes.changed("special_tokens", *options)

    pieces = () if removed or moved else islice(changes.remade(before, after), _SAMPLED_ENTRIES)
    remade = [Entry(piece, before.ids[piece], after.ids[piece]) for piece in pieces]
    built_in = _samples(old, new, added, removed, moved, remade)
    tried = list(dict.fromkeys([*([texts] if isinstance(texts, str) else texts), *built_in]))
    pairs = [(old.encode(text), new.encode(text)) for text in tried]
    samples = [mismatch(first, second.ids, new.label) for first, second in pairs if first.ids != second.ids]
    template = changes.template_changes(old_settings.template, new_settings.template)
    problems = (
        [Note(_RENUMBERED, {"count": len(removed) + len(moved)}, "renumbered")] if removed or moved else []
    )
    chats: list[ChatDifference] = []
    notes = [] if same_library else [Note(_OTHER_LIBRARIES, kind="other_format")]
    if not problems:  # otherwise every ID differs, and nothing more is learnt
        chats, about_chats = behaviour.chat_differences(old, new) if old_settings.template else ([], [])
        problems += [*behaviour.stop_problems(old, new), *behaviour.frame_problems(old, new), *about_chats]
        if split := [first.text for first, second in pairs if first.body_ids != second.body_ids]:
            problems.append(
                Note(_SPLIT, {"count": len(split), "total": len(tried), "text": split[0]}, "split_differs")
            )
        problems += behaviour.conversion_causes(old, new, split, has_other_rules=has_other_rules)
        if new.facts.served and not old.facts.served:
            notes += copy_notes(old, tried)
    return Diff(
        old,
        new,
        added,
        removed,
        moved,
        found,
        template,
        samples,
        len(tried),
        same_library,
        chats,
        problems,
        notes,
    )


def _entries(old: dict[str, int], new: dict[str, int]) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """Those added, removed and moved, each in the order of their IDs."""
    if old == new:
        return [], [], []
    added = [Entry(piece, None, token_id) for piece, token_id in new.items() if piece not in old]
    removed: list[Entry] = []
    moved: list[Entry] = []
    for piece, token_id in old.items():
        if (new_id := new.get(piece)) != token_id:
            (removed if new_id is None else moved).append(Entry(piece, token_id, new_id))
    return (
        sorted(added, key=itemgetter(2)),
        sorted(removed, key=itemgetter(1)),
        sorted(moved, key=itemgetter(1)),
    )


def _samples(old: Tokenizer, new: Tokenizer, *changed: list[Entry]) -> Iterator[str]:
    from tokenprism.text.corpus import built_in

    yield from AWKWARD_TEXTS
    for sentences in built_in().values():
        yield from sentences[:_SENTENCES_A_LANGUAGE]
    # A few changed words would show in no general text.
    for entries in changed:
        for entry in entries[:_SAMPLED_ENTRIES]:
            tokenizer, token_id = entry.source(old, new)
            if text := tokenizer.added_as(token_id) or tokenizer.token_bytes(token_id).decode(
                errors="ignore"
            ):
                yield text
