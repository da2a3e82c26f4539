"""What a text's tokens fill and cost. Each sentence has `**` around its figure, and no text of the user's."""

from tokenprism.i18n import _
from tokenprism.text.amounts import money, percent


def fit_sentence(count: int, window: float) -> str:
    if count <= window:
        fit = _("The text fills {share} of {window:,} tokens, with room for {rest:,} more.")
    else:
        fit = _("The text does not fit in {window:,} tokens: it has **{rest:,} too many**.")
    return fit.format(share=percent(count / window), window=window, rest=abs(window - count))


def price_sentence(count: int, price: float) -> str:
    message = _("At {price} a million, this text costs **{once}**; sent 1,000 times, **{thousand}**.")
    once = count * price / 1e6
    return message.format(price=money(price), once=money(once), thousand=money(1000 * once))
