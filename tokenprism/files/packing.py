"""gzip is read through. Other compressions and archives are named, and turned away."""

import gzip
import io
import re
import zlib
from contextlib import suppress
from typing import Any, BinaryIO

from tokenprism.errors import NotTextError, TokenprismError
from tokenprism.i18n import N_

DAMAGED = N_(
    "{name} is damaged or cut short ({reason}), so the rest could not be read. Download it or save it again."
)
_GZIP = b"\x1f\x8b\x08"
_CHUNK = 1 << 16
_OTHERS = {
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "lz4": rb"\x04\x22\x4d\x18",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "RAR": rb"Rar!\x1a\x07",
    "tar": rb"(?s:.{257})ustar(?:\x00|  \x00)",
    "gzip": _GZIP,  # inside another
}


def unpacked(stream: BinaryIO, name: str, most_mb: int | None = None) -> BinaryIO:
    """What a seekable stream holds, whatever it is called: browsers unpack a `.gz` and keep its name."""
    stream.seek(0)
    is_packed = stream.read(len(_GZIP)) == _GZIP
    stream.seek(0)
    if not is_packed:
        return stream
    inner = io.BufferedReader(_Gunzipped(stream, name), _CHUNK)
    if most_mb is not None:
        size = 0
        # Damage is reported at the row where it lies.
        with suppress(TokenprismError):
            while size <= most_mb * 1e6 and (chunk := inner.read1(_CHUNK)):
                size += len(chunk)
        check_size(size, name, most_mb)
    return inner


def head_of(stream: BinaryIO, size: int) -> bytes:
    """The first bytes, or those before any damage."""
    stream.seek(0)
    head = bytearray()
    try:
        while len(head) < size and (chunk := getattr(stream, "read1", stream.read)(size - len(head))):
            head += chunk
    except TokenprismError:
        if not head:
            raise
    return bytes(head)


def check_size(size: int, name: str, most_mb: int) -> None:
    if size > most_mb * 1e6:
        template = N_(
            "{name} unpacks to more than {limit} MB, the limit for an upload. "
            "Upload a part of it, or use the tokenprism command, which has no such limit."
        )
        raise TokenprismError(template, name=name, limit=most_mb)


def refuse_other_packing(head: bytes, name: str) -> None:
    kinds = [kind for kind, signature in _OTHERS.items() if re.match(signature, head)]
    if kinds or (name.lower().endswith(".zip") and head.startswith(b"PK")):
        template = N_("{name} is packed with {kind}. Unpack it first: only a single gzip is read as it is.")
        raise NotTextError(template, name=name, kind=kinds[0] if kinds else "zip")


class _Gunzipped(io.RawIOBase):
    """Gives all that lies before any damage, and then a message."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._file = gzip.GzipFile(fileobj=stream, mode="rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (offset, whence) == (0, io.SEEK_SET):  # afresh, since the last pass may have ended in damage
            self._stream.seek(0)
            self._file = gzip.GzipFile(fileobj=self._stream, mode="rb")
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto1(memoryview(buffer)[:_CHUNK])
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise TokenprismError(DAMAGED, name=self._name, reason=str(error)) from None
