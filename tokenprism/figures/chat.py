"""Chat as a figure."""

from tokenprism.chats.applying import measure
from tokenprism.chats.estimate import Estimate
from tokenprism.chats.result import IGNORED
from tokenprism.figures.figure import Figure, Value, tokens_left_out
from tokenprism.figures.sources import Sources
from tokenprism.i18n import _
from tokenprism.labels import label
from tokenprism.records.chat import Chat
from tokenprism.view.chat import breakdown_view, chat_view, estimate_view, notes_view
from tokenprism.view.tokens import WINDOW, plain_text


def draw(page: Chat, sources: Sources) -> Figure:
    tokenizer = sources.tokenizer(page.tokenizer)
    chat = measure(tokenizer, page.request())
    warnings = notes_view([note for note in chat.notes if note.warning])
    if isinstance(chat, Estimate):
        return Figure(label(page.tokenizer), estimate_view(chat) + warnings, {"tokens": chat.count})
    window = range(min(chat.count, WINDOW))
    view = chat_view(chat, window, mask=page.labels) + tokens_left_out(len(window), chat.count)
    html = breakdown_view(chat) + (plain_text(chat.text) if page.tab == "text" else view) + warnings
    values: dict[str, Value] = {
        "tokens": chat.count,
        **{group: chat.breakdown.get(group, 0) for group in ("system", "user", "assistant", "template")},
        "added": sum(len(turn.tokens) for turn in chat.turns if turn.origin == "added"),
        "controls": sum(token_id in chat.control_ids for token_id in chat.ids),
    }
    counting = {"tokens": _("Count all that the model reads, with what the chat template adds.")}
    if chat.labels is None:
        return Figure(label(page.tokenizer), html, values, counting=counting)
    trained = [each != IGNORED for each in chat.labels]
    values |= {"trained": trained.count(True), "masked": trained.count(False)}
    mask = [list(zip(map(tokenizer.label, chat.ids), trained, strict=True))]
    return Figure(label(page.tokenizer), html, values, mask=mask, counting=counting)
