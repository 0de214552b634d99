"""A folder or an archive as a mapping from paths to contents. Nothing is unpacked to disk."""

import io
import lzma
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from edge.errors import InputError
from edge.inputs.folders import is_hidden, natural_key, walk
from keras_handwriting.data.examples import Content

MAX_BYTES = 2_000_000_000
MAX_FILES = 2_000_000
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError)

Tree = dict[str, Content]


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def read_tree(path: Path) -> Tree:
    """The files that are not hidden, in natural order, with "/" between folders."""
    if path.is_dir():
        depth = len(path.parts)
        return {"/".join(file.parts[depth:]): file for file in walk(path)}
    with damage_named(path):
        files = dict(_zip_files(path) if path.suffix.lower() == ".zip" else _tar_files(path))
    return {name: files[name] for name in sorted(files, key=natural_key)}


def opened(content: Content) -> IO[bytes]:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def nearest(tree: Tree, beside: str, pattern: str) -> str | None:
    """The file of that name whose folder is nearest to that of `beside`."""
    matches = (
        name for name in tree if re.fullmatch(pattern, name.rpartition("/")[2], re.IGNORECASE)
    )
    return max(matches, key=lambda name: len(posixpath.commonpath([name, beside])), default=None)


def check_size(name: object, size: int, count: int = 1) -> None:
    if size > MAX_BYTES or count > MAX_FILES:
        raise InputError(
            f"{name}: unpacks to more than the limit of {MAX_BYTES // 10**9} GB or {MAX_FILES:,} "
            "files; pass an unpacked folder or a part of the data"
        )


@contextmanager
def damage_named(name: object) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise InputError(f"{name}: {error}; unpack it first") from error
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"damaged or cut short ({error})"
        raise InputError(f"{name}: {cause.splitlines()[0]}") from error


def _zip_files(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        check_size(path, sum(entry.file_size for entry in entries), len(entries))
        for entry in entries:
            if entry.flag_bits & 1:
                raise InputError(f"{path}: is protected by a password; unpack it first")
            if not entry.filename.endswith(("/", "\\")) and (name := _visible(_zip_name(entry))):
                yield name, archive.read(entry)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 names without the flag that says so."""
    if entry.flag_bits & 0x800 or entry.filename != entry.orig_filename:
        return entry.filename
    return entry.filename.encode("cp437").decode("utf-8", "surrogateescape")


def _tar_files(path: Path) -> Iterator[tuple[str, bytes]]:
    size = 0
    with tarfile.open(path) as archive:
        for count, member in enumerate(archive, 1):
            size += member.size
            check_size(path, size, count)
            if member.isdir() or not (name := _visible(member.name)):
                continue
            file = archive.extractfile(member) if member.isfile() or member.islnk() else None
            if file is None:
                raise InputError(f"{path}: {name} is a link or a device; archive the file itself")
            yield name, file.read()


def _visible(name: str) -> str | None:
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    return None if any(map(is_hidden, parts)) else "/".join(parts)
