import pytest

from tokenprism import TokenprismError
from tokenprism.text.amounts import read_amount


@pytest.mark.parametrize(
    ("typed", "price"),
    [
        ("0,15", 0.15),
        ("0,150", 0.15),
        ("1.250", 1.25),
        ("1,234.5", 1234.5),
        ("￥２。５", 2.5),
        ("1e-05", 1e-5),
        ("0", 0),
    ],
)
def test_price_is_read_as_it_is_meant(typed, price):
    assert read_amount(typed, whole=False) == price


@pytest.mark.parametrize(
    "typed", ["128k", "128 K", "128,000", "128.000", "128 000", "0.128M", "12.8万", "128_000"]
)
def test_size_is_read_as_it_is_meant(typed):
    assert read_amount(typed, whole=True) == 128_000


@pytest.mark.parametrize(
    ("typed", "whole", "cause"),
    [
        ("1,500", False, "could mean"),
        ("1,5", True, "not a number of tokens"),
        ("0", True, "not a number of tokens"),
        *((typed, False, "cannot be read") for typed in ("-1", "1.2.3", "tea", "nan", "9e99", ",", "1,23,4")),
    ],
)
def test_what_would_be_a_guess_is_refused(typed, whole, cause):
    with pytest.raises(TokenprismError, match=cause):
        read_amount(typed, whole=whole)
