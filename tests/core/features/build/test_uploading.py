import pytest

from tokenprism.features.build.uploading import belong_together

FILES = {
    "vocab.json": b'{"a": 0}',
    "merges.txt": b"#version: 0.2\na b",
    "vocab.txt": b"[UNK]\na",
    "other.txt": b"[UNK]\nb",
    "tokenizer_config.json": b"{}",
    "broken.json": b"{",
    "saved.zip": b"PK\x03\x04\x00",
}


@pytest.mark.parametrize(
    ("earlier", "new", "together"),
    [
        ("vocab.json", "merges.txt", True),
        ("vocab.txt", "tokenizer_config.json", True),
        ("tokenizer_config.json", "vocab.txt", True),
        ("vocab.txt", "other.txt", False),
        ("vocab.txt", "saved.zip", False),
        ("vocab.txt", "broken.json", False),
        ("vocab.json merges.txt", "vocab.json", False),
    ],
)
def test_later_files_join_the_earlier_only_where_they_complete_them(earlier, new, together):
    first, second = ({name: FILES[name] for name in names.split()} for names in (earlier, new))
    assert belong_together(first, second) == together
