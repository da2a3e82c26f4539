"""Cut a text into runs of whole graphemes, each with the tokens that came from it.

Worked by hand for GPT-2 on "Hi 爱", whose tokens lie at (0, 2), (2, 4), (3, 4) and (3, 4). A cut
may fall after a token when nothing before it reaches past the start of anything after it, which
holds after the first token alone:

>>> cuts = align("Hi 爱", Places(np.array([0, 2, 3, 3]), np.array([2, 4, 4, 4])))
>>> cuts.chars.tolist(), cuts.tokens.tolist()
([0, 2, 4], [0, 1, 4])
"""

from typing import NamedTuple

import numpy as np

from tokenprism.text.segments import Ints, grapheme_edges


class Places(NamedTuple):
    """The code points that each token came from. A token that came from none has start == end."""

    starts: Ints
    ends: Ints


class Cuts(NamedTuple):
    """Span `i` holds the text `chars[i]:chars[i + 1]` and the tokens `tokens[i]:tokens[i + 1]`."""

    chars: Ints
    tokens: Ints

    def around(self, first: int, last: int) -> range:
        """The spans that hold tokens `first:last`, with the tokenless ones that follow them."""
        start = int(np.searchsorted(self.tokens, first, side="right")) - 1 if first else 0
        stop = int(np.searchsorted(self.tokens, last, side="right"))
        if self.tokens[stop - 1] == last:
            stop -= 1
        return range(start, stop)

    def token_at(self, offset: int) -> int:
        """The last token of the span just before a caret at `offset`, or the nearest one."""
        return max(int(self.tokens[np.searchsorted(self.chars, offset)]) - 1, 0)


def align(text: str, places: Places) -> Cuts:
    """The smallest spans that keep graphemes whole and tokens in order, whatever `places` holds."""
    count, length = len(places.starts), len(text)
    starts, ends = np.clip(places.starts, 0, length), np.clip(places.ends, 0, length)
    empty = starts >= ends

    edges = grapheme_edges(text)
    if len(edges) <= length:
        starts = edges[np.searchsorted(edges, starts, side="right") - 1]
        ends = edges[np.searchsorted(edges, ends)]

    # How far the tokens up to each one reach, and where the tokens from each one on begin.
    reach = np.maximum.accumulate(np.where(empty, 0, ends))
    begin = np.minimum.accumulate(np.where(empty, length, starts)[::-1])[::-1]
    firsts = np.flatnonzero(np.concatenate(([True], reach[:-1] <= begin[1:]))[:count])
    lasts = np.append(firsts[1:], count)[: len(firsts)]

    # A group that starts with an empty token is that token alone, placed between its neighbours.
    alone = empty[firsts]
    between = np.maximum.accumulate(np.clip(starts[firsts], reach[firsts], begin[firsts]) * alone)
    group_starts = np.where(alone, between, begin[firsts])
    group_ends = np.where(alone, between, reach[lasts - 1])

    # Text between two groups becomes a span without tokens; where there is none, a cut repeats.
    chars = np.concatenate(([0], np.column_stack((group_starts, group_ends)).ravel(), [length]))
    tokens = np.concatenate(([0], np.column_stack((firsts, lasts)).ravel(), [count]))
    new = np.concatenate(([True], (chars[1:] != chars[:-1]) | (tokens[1:] != tokens[:-1])))
    return Cuts(chars[new], tokens[new])
