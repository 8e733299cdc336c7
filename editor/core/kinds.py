"""The kinds of value a parameter can hold.

`parse` takes a value as Python, TOML or the command line gives it, and returns its one
canonical, hashable form.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Protocol

from editor.core.color import to_hex, to_rgba
from editor.core.errors import ParameterError


class Kind(Protocol):
    @property
    def hint(self) -> str:
        """How a value is spelled, for usage lines."""

    def parse(self, value: object) -> object: ...


class Number(NamedTuple):
    low: float
    high: float
    unit: str = ""
    whole: bool = False

    @property
    def hint(self) -> str:
        return "N"

    def parse(self, value: object) -> float:
        try:
            if isinstance(value, bool) or not isinstance(value, str | Real):
                raise ValueError
            number = float(value)
        except (ValueError, OverflowError):
            raise ParameterError(f"{value!r} is not a number") from None
        if not self.low <= number <= self.high:
            raise ParameterError(f"{number:g} is not between {self.low:g} and {self.high:g}")
        if self.whole and not number.is_integer():
            raise ParameterError(f"{number:g} is not a whole number")
        return int(number) if number.is_integer() else number


class Choice(NamedTuple):
    options: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """How the window spells the options, if not as they are typed."""

    @property
    def hint(self) -> str:
        return "|".join(self.options)

    def parse(self, value: object) -> str:
        word = str(value).strip().lower()
        if word not in self.options:
            raise ParameterError(f"{value!r} is not one of {', '.join(self.options)}")
        return word


class Flag:
    hint = "true|false"

    def parse(self, value: object) -> bool:
        return Choice(("true", "false")).parse(value) == "true"


class Color:
    hint = "COLOR"

    def parse(self, value: object) -> str:
        return to_hex(*to_rgba(str(value)))


@dataclass(frozen=True)
class Text:
    hint: str = "TEXT"

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise ParameterError(f"{value!r} is not text")
        return value


@dataclass(frozen=True)
class FilePath(Text):
    """Stored relative to the file that holds it."""

    hint: str = "FILE"


class Pair(NamedTuple):
    """Two numbers: `[3, 4]`, `3,4` or `3x4`."""

    number: Number
    hint: str = "X,Y"

    def parse(self, value: object) -> tuple[float, float]:
        parts = _items(value, "[,xX×]")
        if len(parts) != 2:
            raise ParameterError(f"{value!r} is not two numbers")
        return self.number.parse(parts[0]), self.number.parse(parts[1])


class ListOf(NamedTuple):
    item: Kind

    @property
    def hint(self) -> str:
        return f"{self.item.hint},..."

    def parse(self, value: object) -> tuple[object, ...]:
        return tuple(self.item.parse(item) for item in _items(value, ","))


class OrWord(NamedTuple):
    """Another kind, or one of a few words. The word `none` stands for `None`."""

    kind: Kind
    words: tuple[str, ...]

    @property
    def hint(self) -> str:
        return "|".join((*self.words, self.kind.hint))

    def parse(self, value: object) -> object:
        word = str(value).strip().lower()
        if word in self.words:
            return None if word == "none" else word
        return self.kind.parse(value)


def _items(value: object, separator: str) -> list[object]:
    if isinstance(value, str):
        return [*re.split(separator, value)]
    if isinstance(value, Iterable) and not isinstance(value, dict):
        return list(value)
    raise ParameterError(f"{value!r} is not a list")
