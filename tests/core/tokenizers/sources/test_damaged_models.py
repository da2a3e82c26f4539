import random

import pytest
from sentencepiece import sentencepiece_model_pb2

import tokenprism
from tests.core.tokenizers.sources.test_formats import case
from tokenprism import TokenprismError, explain
from tokenprism.features.build import saving
from tokenprism.features.vocabulary.index import Index

TEXT = "Tokenization isn't 12345 今天 ﬁ ① " + "".join(map(chr, range(0x20, 0x3400, 37)))


def model(kind):
    return next(iter(case(kind)[0].values()))


def edited(data, **fields):
    proto = sentencepiece_model_pb2.ModelProto.FromString(data)
    proto.pieces[-9].MergeFrom(type(proto.pieces[0])(**fields))
    return proto.SerializeToString()


@pytest.mark.parametrize("kind", ["sentencepiece", "sentencepiece-bpe"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: edited(data, piece="QQQQ").replace(b"QQQQ", b"\xff\xfeQ\xe7"),
        lambda data: edited(data, score=float("nan")),
        lambda data: data + b"\x12\x02\x18\x09",  # trainer_spec { model_type: 9 }
    ],
)
def test_damaged_model_is_refused_by_name(kind, damage, tmp_path):
    (file := tmp_path / "bad.model").write_bytes(damage(model(kind)))
    with pytest.raises(TokenprismError, match=r"Could not read “bad\.model”"):
        tokenprism.load(file)


@pytest.mark.parametrize("seed", range(30))
def test_model_with_flipped_bits_works_or_is_named(seed, tmp_path):
    draw = random.Random(seed)
    data = bytearray(model(draw.choice(["sentencepiece-unigram", "sentencepiece-bpe"])))
    for place in draw.sample(range(draw.choice([16_000, len(data)])), 2):
        data[place] ^= 1 << draw.randrange(8)
    (file := tmp_path / "bad.model").write_bytes(data)
    try:
        tokenizer = tokenprism.load(file)
        encoding = tokenizer.encode(TEXT)
        assert "".join(span.text for span in encoding.spans) == TEXT
        assert len(encoding.word_ids) == len(encoding.ids)
        explain(tokenizer, TEXT[:40])
        tokenizer.decode(tokenizer.entries())
        Index(tokenizer)
        tokenizer.files()
        saving.folder_files(tokenizer)
    except TokenprismError as error:
        assert "bad.model" in str(error)
