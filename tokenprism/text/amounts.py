"""Prices, sizes and shares, as people type and read them."""

import math
import unicodedata
from decimal import Decimal

import regex

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

_LARGEST = 10**15
_UNITS = {"": 1, "k": 1_000, "千": 1_000, "万": 10_000, "萬": 10_000, "m": 1_000_000}
_AMOUNT = regex.compile(r"([\d.,]{1,30})(e[+-]?\d{1,2})?(|k|m|千|万|萬)")
_PASSED_OVER = regex.compile(r"[\p{Sc}\s_'’元]")
_GROUPED = regex.compile(r"([1-9]\d{0,2}(?:([.,])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_DECIMAL = regex.compile(r"\d+[.,]?\d*|[.,]\d+")


def read_amount(typed: str, *, whole: bool) -> float:
    """A `whole` amount is at least 1.

    >>> [read_amount(text, whole=False) for text in ("0,15", "$2.50", "1.234,5")]
    [0.15, 2.5, 1234.5]
    >>> [read_amount(text, whole=True) for text in ("128k", "131,072", "3.2万")]
    [128000, 131072, 32000]
    """
    found = _AMOUNT.fullmatch(
        _PASSED_OVER.sub("", unicodedata.normalize("NFKC", typed).lower()).replace("。", ".")
    )
    digits = found and _with_a_point(found[1], typed, has_fraction=not whole or bool(found[3]))
    amount = Decimal(digits + (found[2] or "")) * _UNITS[found[3]] if digits else None
    if amount is None or amount > _LARGEST:
        template = N_("{text} cannot be read as an amount. Write a number, such as 0.15, 4096 or 128k.")
        raise TokenprismError(template, text=typed)
    if whole and (amount < 1 or amount % 1):
        template = N_("{text} is not a number of tokens. Write a whole one, such as 4096 or 128k.")
        raise TokenprismError(template, text=typed)
    return int(amount) if whole else float(amount)


def _with_a_point(number: str, typed: str, *, has_fraction: bool) -> str | None:
    """Without separators of thousands, and with a decimal point."""
    grouped, is_decimal = _GROUPED.fullmatch(number), _DECIMAL.fullmatch(number)
    if grouped and not (is_decimal and has_fraction):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if grouped and "," in number:
        template = N_("{text} could mean {large} or {small}. Write one of those.")
        raise TokenprismError(
            template, text=typed, large=typed.replace(",", ""), small=typed.replace(",", ".")
        )
    return number.replace(",", ".") if is_decimal else None


def percent(share: float) -> str:
    """A share that never rounds to nothing or to everything.

    >>> [percent(share) for share in (0, 0.0001, 0.571, 0.9999, 1)]
    ['0%', '<0.1%', '57.1%', '>99.9%', '100%']
    """
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def money(amount: float) -> str:
    """An amount that keeps its digits when it is far below one cent.

    >>> money(0.0000525), money(0.5), money(1234.5)
    ('0.0000525', '0.50', '1,234.50')
    """
    if not 0 < amount < 1:
        return f"{amount:,.2f}"
    return f"{amount:.{3 - math.floor(math.log10(amount))}f}".rstrip("0").ljust(4, "0")
