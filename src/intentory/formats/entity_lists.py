"""What a bot knows of its entities, apart from the markup in its examples."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class EntityLists:
    synonyms: dict[str, str] = field(default_factory=dict)  # as written, to the canonical value
    lookups: dict[str, list[str]] = field(default_factory=dict)  # each type's names
    regexes: dict[str, list[str]] = field(default_factory=dict)  # each type's patterns

    def add(self, kind: str, value: str, synonyms: Iterable[str]) -> None:
        """One value of a type, and the ways to write it."""
        names = list(dict.fromkeys(synonyms)) or [value]
        self.lookups.setdefault(kind, []).extend(names)
        self.synonyms.update({name: value for name in names if name != value})

    def __or__(self, other: "EntityLists") -> "EntityLists":
        return EntityLists(
            self.synonyms | other.synonyms,
            _joined(self.lookups, other.lookups),
            _joined(self.regexes, other.regexes),
        )

    def __bool__(self) -> bool:
        return bool(self.synonyms or self.lookups or self.regexes)


def _joined(one: dict[str, list[str]], other: dict[str, list[str]]) -> dict[str, list[str]]:
    return {k: list(dict.fromkeys([*one.get(k, ()), *other.get(k, ())])) for k in one | other}
