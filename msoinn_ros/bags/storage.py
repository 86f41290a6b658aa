"""Find the files of a recording and open each, whatever state its recorder left it in."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import yaml
from rosbags import rosbag1
from rosbags.rosbag2.storage_mcap import zstd
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

from msoinn_ros.bags.mcap_file import MCAP_MAGIC, McapFile
from msoinn_ros.errors import MsoinnError

Warn = Callable[[str], None]
Reader = rosbag1.Reader | McapFile | Sqlite3Reader

_SUFFIXES = (".db3", ".mcap", ".bag", ".db3.zstd", ".mcap.zstd", ".bag.active")
_ZSTD_MAGIC, _SQLITE_MAGIC, _ROS1_MAGIC = b"\x28\xb5\x2f\xfd", b"SQLite format 3", b"#ROSBAG V"
_KINDS: dict[bytes, tuple[Callable[[Path], Reader], str]] = {  # the reader, and a tool that repairs
    MCAP_MAGIC: (McapFile, "`mcap recover`"),
    _SQLITE_MAGIC: (Sqlite3Reader, "sqlite3's .recover"),
    _ROS1_MAGIC: (rosbag1.Reader, "`rosbag reindex`"),
}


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
    try:
        local = _working_copy(file, scratch / "bag", warn)
        with local.open("rb") as stream:
            head = stream.read(4096)
    except (OSError, zstd.ZstdError) as error:
        raise MsoinnError(f"cannot read {file}: {getattr(error, 'strerror', error)}") from error
    magic = next((magic for magic in _KINDS if head.startswith(magic)), None)
    if magic is None:
        raise MsoinnError(f"cannot read {file}: it does not begin as an MCAP, SQLite or ROS 1 bag")
    kind, repair = _KINDS[magic]
    try:
        reader = kind(local)
        reader.open()
    except Exception as error:  # damage can surface as any error, deep in a parser
        damage = f"it is cut short or damaged ({error}); {repair} may rescue it"
        raise MsoinnError(f"cannot read {file}: {_other_kind(local, head) or damage}") from error
    if isinstance(reader, McapFile) and reader.fault:
        warn(f"{file} is cut short or damaged; using its first {reader.message_count:,} messages")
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


def _other_kind(file: Path, head: bytes) -> str:
    """Say what a file is, if it is sound but of a kind that cannot be read. Otherwise return ""."""
    if head.startswith(_ROS1_MAGIC):
        if not head.startswith(_ROS1_MAGIC + b"2.0"):
            return "it is a ROS 1 bag of an old version; convert it with `rosbag fix`"
        is_encrypted = b"encryptor=rosbag/Aes" in head
        return "it is encrypted; decrypt it with `rosbag decrypt`" if is_encrypted else ""
    if head.startswith(_SQLITE_MAGIC):
        uri = f"{file.resolve().as_uri()}?immutable=1"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name='messages'").fetchall():
                return "it is an SQLite database, but no ROS bag"
    return ""
