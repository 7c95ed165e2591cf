"""A notice is one thing said to a person: a frozen dataclass, with one sample and one piece of wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar, Self, TypeVar, cast, dataclass_transform

T = TypeVar("T")


def sample(value: T) -> T:
    """A field without a default. `ludi check` renders it with this value, which should say the most."""
    return cast(T, field(metadata={"sample": value}))


@dataclass_transform(frozen_default=True, field_specifiers=(sample,))
class Notice:
    """`entries.Withdrawn` is worded by the block `withdrawn` of templates/notices/entries.html."""

    topic: ClassVar[str]
    code: ClassVar[str]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        cls.topic = cls.__module__.rpartition(".")[2]
        cls.code = re.sub("(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def example(cls) -> Self:
        return cls(**{each.name: each.metadata["sample"] for each in fields(cls)})  # type: ignore[arg-type]


def kinds_of(base: type[T]) -> Iterator[type[T]]:
    """The classes below `base` that are said themselves, and do not just group others."""
    for kind in base.__subclasses__():
        yield from kinds_of(kind) if kind.__subclasses__() else [kind]


def every_notice() -> list[type[Notice]]:
    package = import_module(__package__)
    for module in iter_modules(package.__path__):
        import_module(f"{__package__}.{module.name}")
    return list(kinds_of(Notice))
