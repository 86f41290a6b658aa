"""Find the files of a recording and open each, whatever state its recorder left it in."""

import io
import shutil
import sqlite3
import struct
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml
from rosbags import rosbag1
from rosbags.rosbag2.storage_mcap import McapReader, zstd
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

from msoinn_ros.errors import MsoinnError

Warn = Callable[[str], None]
Reader = rosbag1.Reader | McapReader | Sqlite3Reader

_SUFFIXES = (".db3", ".mcap", ".bag", ".db3.zstd", ".mcap.zstd", ".bag.active")
_REPAIRS = {".db3": "sqlite3's .recover", ".mcap": "`mcap recover`", ".bag": "`rosbag reindex`"}
_ZSTD_MAGIC, _MCAP_MAGIC = b"\x28\xb5\x2f\xfd", b"\x89MCAP0\r\n"
_MCAP_RECORD = struct.Struct("<BQ")  # its kind and its length
_MCAP_FOOTER = _MCAP_RECORD.pack(2, 20) + bytes(20) + _MCAP_MAGIC  # of a file without an index


def list_files(path: Path, warn: Warn) -> list[Path]:
    """Return the storage files of a bag folder, or the one file that `path` names."""
    if not path.exists():
        raise MsoinnError(f"there is no bag at {path}")
    folder = path.parent if path.name == "metadata.yaml" else path
    candidates = sorted(folder.iterdir()) if folder.is_dir() else [path]
    files = {  # of a file and its compressed twin, the first is taken
        file.name.removesuffix(".zstd"): file
        for file in reversed(candidates)
        if file.is_file() and file.name.endswith(_SUFFIXES)
    }
    if not files:
        raise MsoinnError(f"{path} is no bag: give a .db3, .mcap or .bag file, or their folder")
    listed = _listed_names(folder)
    if not files.keys() & listed:
        return sorted(files.values())
    if missing := [name for name in listed if name not in files]:
        warn(f"{folder} lacks {', '.join(missing)}, which its metadata.yaml lists")
    return [files[name] for name in listed if name in files]


def open_file(file: Path, scratch: Path, warn: Warn) -> Reader:
    """Return an open reader. The file is never changed; working copies go in `scratch`."""
    name = file.name.removesuffix(".zstd").removesuffix(".active")
    suffix = Path(name).suffix
    try:
        local = _working_copy(file, scratch / f"bag{suffix}", warn)
        if suffix == ".mcap":
            reader: Reader = McapReader(_finished(local, file, warn))
        else:
            reader = Sqlite3Reader(local) if suffix == ".db3" else rosbag1.Reader(local)
        reader.open()
    except OSError as error:
        raise MsoinnError(f"cannot read {file}: {error.strerror or error}") from error
    except Exception as error:  # damage can surface as any error, deep in a parser
        raise MsoinnError(
            f"cannot read {file}: it is cut short, damaged or no ROS bag ({error}); "
            f"{_REPAIRS[suffix]} may rescue it"
        ) from error
    return reader


def expand(data: bytes) -> bytes:
    """Return a ROS 2 message without the compression that its recorder may have added."""
    return zstd.decompress(data) if data[:4] == _ZSTD_MAGIC else data


def _listed_names(folder: Path) -> list[str]:
    """Return the files that metadata.yaml lists. All else in it is in the files themselves."""
    try:
        metadata = yaml.safe_load((folder / "metadata.yaml").read_bytes())
        paths = metadata["rosbag2_bagfile_information"]["relative_file_paths"]
        return list(dict.fromkeys(Path(path).name.removesuffix(".zstd") for path in paths))
    except (OSError, yaml.YAMLError, LookupError, TypeError):
        return []


def _working_copy(file: Path, local: Path, warn: Warn) -> Path:
    journal = Path(f"{file}-wal")
    if file.suffix == ".zstd":
        with zstd.open(file) as packed, local.open("wb") as unpacked:
            try:
                shutil.copyfileobj(packed, unpacked)
            except EOFError:
                warn(f"{file} is cut short")
    elif journal.exists() and journal.stat().st_size:  # rosbags would miss what is still in there
        shutil.copyfile(file, local)
        shutil.copyfile(journal, f"{local}-wal")
        with closing(sqlite3.connect(local)) as database:
            database.execute("PRAGMA wal_checkpoint")
    else:
        local.symlink_to(file.resolve())  # SQLite would read a # or ? in the name as URI syntax
    return local


def _finished(mcap: Path, file: Path, warn: Warn) -> Any:
    """Return the path, or for a file without its end, a view that stops after its last record."""
    size, end = mcap.stat().st_size, len(_MCAP_MAGIC)
    with mcap.open("rb") as stream:
        stream.seek(max(size - len(_MCAP_MAGIC), 0))
        if stream.read() == _MCAP_MAGIC:
            return mcap
        while stream.seek(end) + _MCAP_RECORD.size <= size:
            kind, length = _MCAP_RECORD.unpack(stream.read(_MCAP_RECORD.size))
            if kind in (0, 2) or stream.tell() + length > size:  # unwritten space, or the footer
                break
            end = stream.tell() + length
    if end == len(_MCAP_MAGIC):
        return mcap
    warn(f"{file} is cut short; using the first {end / size:.0%} of what is there")
    return _Mended(mcap, end)


class _Mended(io.RawIOBase):
    """The first `length` bytes of an MCAP file and then a footer, standing in for its path."""

    def __init__(self, path: Path, length: int) -> None:
        self._file, self._length, self._position = path.open("rb"), length, 0

    def open(self, _: str) -> "_Mended":
        return self

    def close(self) -> None:
        self._file.close()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._length + len(_MCAP_FOOTER))[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        left = self._length - self._file.seek(self._position)
        data = self._file.read(min(left, len(buffer))) if left > 0 else _MCAP_FOOTER[-left:]
        count = min(len(data), len(buffer))
        buffer[:count] = data[:count]
        self._position += count
        return count
