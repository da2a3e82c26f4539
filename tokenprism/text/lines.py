"""Several texts, typed one on each line."""

from itertools import zip_longest

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.text.limits import check_text


def lines_of(text: str, most: int) -> list[str]:
    """The lines that are not blank."""
    lines = [line for line in _split(text) if line.strip()]
    if len(lines) > most:
        template = N_("There are {count:,} lines, and this page takes {most}. Remove some.")
        raise TokenprismError(template, count=len(lines), most=most)
    return lines


def paired_lines(first: str, second: str, most: int) -> tuple[list[str], list[str]]:
    r"""Line n of one text with line n of the other. A line may be blank only in both.

    >>> paired_lines("a\n\nb\n", "x\n\ny", 8)
    (['a', 'b'], ['x', 'y'])
    """
    for number, (one, other) in enumerate(zip_longest(_split(first), _split(second), fillvalue=""), 1):
        if bool(one.strip()) != bool(other.strip()):
            template = (
                N_("Line {number:,} has a first text but no second. Give it one, or remove the line in both.")
                if one.strip()
                else N_(
                    "Line {number:,} has a second text but no first. Give it one, or remove the line in both."
                )
            )
            raise TokenprismError(template, number=number)
    return lines_of(first, most), lines_of(second, most)


def _split(text: str) -> list[str]:
    check_text(text)
    return text.replace("\r\n", "\n").split("\n")
