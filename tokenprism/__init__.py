"""See how language models read text.

>>> import tokenprism
>>> encoding = tokenprism.load("word").encode("今天天气很好")
>>> encoding.pieces
['今天', '天气', '很好']
"""

from tokenprism.encoding import Encoding
from tokenprism.errors import TokenprismError
from tokenprism.inputs.batching import batch
from tokenprism.loading import load
from tokenprism.models.loading import load_classifier
from tokenprism.replay.explaining import explain
from tokenprism.tokenizer import Tokenizer

__all__ = ["Encoding", "Tokenizer", "TokenprismError", "batch", "explain", "load", "load_classifier"]
