"""What an entry may be called."""

import unicodedata
from itertools import count

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.memory import Memory

LONGEST_NAME = 100  # characters
_UNPRINTABLE = ("Cc", "Cs")  # Unicode's controls, and the bytes of a broken encoding


def default_name(modality: str, number: int) -> str:
    return f"{'sign' if modality == 'camera' else modality} {number}"


def tidy(name: str) -> str:
    """Return a name the same however its accents and spaces were typed."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def checked_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise MsoinnError(f"a name has 1 to {LONGEST_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(letter) in _UNPRINTABLE for letter in name):
        raise MsoinnError(f"the name {name!a} has a character that cannot be printed")
    return name


def free_name(memory: Memory, wanted: str) -> str:
    """Return `wanted`, with a number after it if an entry has that name."""
    stem = wanted[: LONGEST_NAME - 10].strip()
    names = (f"{stem} ({number})" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.casefold() not in memory.names)
