"""Parameters, declared once: a declaration drives its widget, its flag and its preset key."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self, TypeVar, dataclass_transform

from editor.core.errors import ParameterError
from editor.core.kinds import Kind

T = TypeVar("T")


class Param(NamedTuple):
    name: str
    default: Any
    kind: Kind
    label: str
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, value: object) -> Any:
        try:
            return self.kind.parse(value)
        except ParameterError as error:
            raise ParameterError(f"{self.name}: {error}") from None


def param(default: T, kind: Kind, label: str, help: str) -> T:
    """Declare a field of a `Params` dataclass."""
    return field(default=default, metadata={"param": (kind, label, help)})


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class Params:
    """A frozen set of declared parameters, checked and made canonical on creation.

    Each subclass is a dataclass. They are the keys of many caches, so each is hashed only once.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Params) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.values().items())
        return f"{type(self).__qualname__}({values})"

    def __getstate__(self) -> dict[str, Any]:
        return self.values()  # Another process hashes text differently.

    @cached_property
    def _key(self) -> tuple[object, ...]:
        return type(self), *self.values().values()

    @cached_property
    def _hash(self) -> int:
        return hash(self._key)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            value = getattr(self, name)
            if value is not declared.default:
                object.__setattr__(self, name, declared.parse(value))

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Param]:
        return {
            each.name: Param(each.name, each.default, *each.metadata["param"])
            for each in fields(cls)
            if "param" in each.metadata
        }

    def updated(self, table: Mapping[str, Any]) -> Self:
        """A copy with the values of a TOML table or of parsed flags."""
        for key in table:
            if key not in self.declared():
                from difflib import get_close_matches

                close = get_close_matches(key.lower(), self.declared(), n=1)
                advice = f"; did you mean {close[0]!r}?" if close else ""
                raise ParameterError(f"unknown key {key!r}{advice}")
        return replace(self, **table)

    def to_table(self) -> dict[str, Any]:
        """The declared values that differ from their defaults, ready for TOML."""
        return {
            name: value
            for name, declared in self.declared().items()
            if (value := getattr(self, name)) != declared.default
        }
