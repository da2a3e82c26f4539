"""One cell of the map of premiums."""

from tokenprism.features.languages.parallel_corpus import Premium
from tokenprism.i18n import _
from tokenprism.text.amounts import money, percent
from tokenprism.view.base.prose import sentence


def cell_meaning(cell: Premium, language: str, base: str, tokenizer: str) -> str:
    if not cell.is_fair:
        share, lost = max((cell.total.unknown_share, language), (cell.base.unknown_share, base))
        message = _(
            "⚠ {tokenizer} does not know **{share}** of the {language} text. Text is lost, so "
            "its count says nothing about cost."
        )
        return sentence(message, tokenizer=tokenizer, share=percent(share), language=lost)
    message = _("With {tokenizer}, {language} takes **{ratio:.2f} times** the tokens of {base}.")
    return sentence(message, tokenizer=tokenizer, language=language, ratio=cell.ratio, base=base)


def bill_sentence(cell: Premium, bill: float) -> str:
    return _("The same content costs **{cost}**.").format(cost=money(bill * (cell.ratio or 0)))


def window_sentence(cell: Premium, window: float) -> str:
    fits, base_fits = (window * side.rows // side.tokens for side in (cell.total, cell.base))
    message = _("It holds **{count:,}** such sentences, against {base:,} in the base language.")
    return message.format(count=fits, base=base_fits)
