"""What a user can say about how to read their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """Every field may be left out: columns are found by their usual names."""

    text_column: str | None = None
    label_column: str | None = None
    url_column: str | None = None
    count_column: str | None = None
    date_column: str | None = None
    where: Mapping[str, str] = field(default_factory=dict)  # keep rows with these values
