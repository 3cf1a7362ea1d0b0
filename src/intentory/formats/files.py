"""A user's file as bytes or text, whether it is plain, compressed, in a zip or piped in."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

import numpy as np

from intentory import limits
from intentory.errors import IntentoryError
from intentory.formats.options import ReadOptions
from intentory.formats.pipes import piped

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK = 8_000_000  # bytes read at a time
LAYOUT_OF = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "lines",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".transcript": "json",
    ".mbox": "mbox",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
# What the standard library raises for damaged, encrypted or exotic archives.
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class File(os.PathLike[str]):
    path: str  # "-" is standard input
    member: str | None = None  # of a zip
    events: tuple[str, ...] = ()  # other files, with the clicks on this one's searches

    @classmethod
    def of(cls, path: str | os.PathLike[str]) -> "File":
        return path if isinstance(path, File) else cls(os.fspath(path))

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        name = "standard input" if self.path == "-" else self.path
        return f"{self.member} in {name}" if self.member else name

    @property
    def suffix(self) -> str:
        return suffix_of(self.member or self.path)

    @property
    def is_plain(self) -> bool:
        """Whether a library can be given the path."""
        path = Path(self.path)
        packed = self.member or path.suffix.lower() in _UNPACKERS
        return self.path != "-" and not packed and path.is_file()

    def chunks(self, size: int | None = None) -> Iterator[bytes]:
        """The bytes, unpacked."""
        unpack = _UNPACKERS.get(PurePath(self.member or self.path).suffix.lower())
        with ExitStack() as stack:
            stream = raw = stack.enter_context(_open(self.path))
            if self.member:
                archive = stack.enter_context(open_archive(self.path))
            try:
                if self.member:
                    stream = stack.enter_context(archive.open(self.member))
                if unpack:
                    stream = stack.enter_context(unpack(stream))
                expanded = 0
                while chunk := stream.read(size or BLOCK):
                    expanded += len(chunk)
                    if unpack:
                        _check_expansion(self, expanded, raw.tell())
                    yield chunk
            except _DAMAGE as error:
                raise damaged(self, error) from None

    def text(self, options: ReadOptions, size: int | None = None) -> Iterator[tuple[int, str]]:
        """Decoded pieces with "\\n" for every line end, each with the line that it starts on."""
        decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(options.encoding)(), translate=True
        )
        line, first = 1, True
        try:
            for chunk in self.chunks(size):
                piece = decoder.decode(chunk)
                yield line, piece.removeprefix("\ufeff") if first else piece
                line, first = line + piece.count("\n"), first and not piece
            yield line, decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise self._undecodable(error, line, options) from None

    def blocks(self, options: ReadOptions, size: int | None = None) -> Iterator[tuple[int, bytes]]:
        """Whole lines in UTF-8, each ending in "\\n", with the number of the first.

        A UTF-8 file is passed on unchecked: Polars checks what it parses, and `decode` the rest.
        """
        chunks = self.chunks(size)
        if codecs.lookup(options.encoding).name != "utf-8":
            chunks = (text.encode(errors="replace") for _, text in self.text(options, size))
        line, rest = 1, b""
        for chunk in chunks:
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if len(rest) + max(chunk.find(b"\n"), 0 if end else len(chunk)) > limits.LINE_BYTES:
                raise IntentoryError(
                    f"{self}, line {line:,}, is longer than the limit of "
                    f"{limits.LINE_BYTES // 10**6} MB. If the file is JSON, give --layout json."
                )
            if end:
                block, rest = _plain_lines(rest + memoryview(chunk)[:end], line), b""
                yield line, block
                line += count_lines(block)
            rest += chunk[end:]
        if rest.removeprefix(codecs.BOM_UTF8):
            yield line, _plain_lines(rest + b"\n", line)

    def lines(self, options: ReadOptions, size: int | None = None) -> Iterator[tuple[int, str]]:
        """The `blocks`, decoded."""
        for line, block in self.blocks(options, size):
            yield line, self.decode(line, block, options)

    def head(self, options: ReadOptions) -> str:
        """Its first lines."""
        return next(self.lines(options, 256_000), (1, ""))[1]

    def decode(self, line: int, block: bytes, options: ReadOptions) -> str:
        try:
            return block.decode()
        except UnicodeError as error:
            raise self._undecodable(error, line, options) from None

    def _undecodable(self, error: UnicodeError, line: int, options: ReadOptions) -> IntentoryError:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        option = "--other-encoding" if options.secondary else "--encoding"
        return IntentoryError(
            f"{self}, line {line:,}, is not {options.encoding} text. Name the file's encoding with "
            f"{option}, such as gb18030, cp1252 or utf-16."
        )


def count_lines(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # 10x bytes.count


def _plain_lines(block: bytes, line: int) -> bytes:
    if line == 1:
        block = block.removeprefix(codecs.BOM_UTF8)
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def suffix_of(source: object) -> str:
    """The extension under any compression: ".csv" for "log.CSV.gz", and "" for data in memory."""
    name = PurePath(os.fspath(source).lower() if isinstance(source, str | os.PathLike) else "")
    return (name.with_suffix("") if name.suffix in _UNPACKERS else name).suffix


def is_data_file(name: str, suffixes: Collection[str] = (*LAYOUT_OF, ".zip", ".log")) -> bool:
    """Of a path inside a folder or a zip. Not hidden files, job markers, lock files or notes."""
    parts = name.lower().split("/")
    hidden = any(part.startswith((".", "_", "~$", "readme", "license")) for part in parts)
    return not hidden and suffix_of(name) in suffixes


def files_in(path: str | os.PathLike[str], pattern: str = "*") -> dict[str, File]:
    """By name, all the files of a zip, or those of a folder that match. Empty ones are left out."""
    if (folder := Path(path)).is_dir():
        found = (each for each in sorted(folder.glob(pattern)) if each.is_file())
        return {e.relative_to(folder).as_posix(): File(str(e)) for e in found if e.stat().st_size}
    with open_archive(path) as archive:
        names = [each.filename for each in archive.infolist() if each.file_size]
    return {name: File(os.fspath(path), name) for name in names}


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    return b"".join(File.of(path).chunks())


def read_text(path: str | os.PathLike[str], options: ReadOptions) -> str:
    """The whole text, with no byte-order mark and "\\n" for every line end."""
    return "".join(piece for _, piece in File.of(path).text(options))


@contextmanager
def open_archive(path: str | os.PathLike[str]) -> Iterator[zipfile.ZipFile]:
    """A zip that is within the limits. Damage found inside the block is an IntentoryError too."""
    file = File.of(path)
    with _open(file.path) if file.is_plain else io.BytesIO(read_bytes(file)) as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                members = archive.infolist()
                if len(members) > limits.ARCHIVE_MEMBERS:
                    raise IntentoryError(
                        f"{file} holds {len(members):,} files, and the limit is "
                        f"{limits.ARCHIVE_MEMBERS:,}."
                    )
                # zipfile never yields more than the declared size.
                expanded = sum(each.file_size for each in members)
                _check_expansion(file, expanded, stream.seek(0, os.SEEK_END))
                yield archive
        except IntentoryError:
            raise
        except (*_DAMAGE, ValueError) as error:
            raise damaged(file, error) from None


def _check_expansion(file: File, expanded: int, packed: int) -> None:
    if expanded > max(limits.EXPANDED_BYTES, limits.EXPANSION * packed):
        raise IntentoryError(
            f"{file} expands to over {limits.EXPANDED_BYTES // 10**6} MB and {limits.EXPANSION} "
            "times its size, which is the limit. If you trust it, unpack it first."
        )


def damaged(file: File | str, error: BaseException) -> IntentoryError:
    cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return IntentoryError(f"{file} is damaged, cut short or not what its name says: {cause}.")


def _open(path: str) -> IO[bytes]:
    try:
        if path == "-":
            return piped(sys.stdin.buffer)()
        if Path(path).is_fifo():
            return piped(path)()
        return Path(path).open("rb")
    except FileNotFoundError:
        raise IntentoryError(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        raise IntentoryError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
