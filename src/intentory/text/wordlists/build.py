"""Rebuilds the word lists: python build.py SCOWL_FOLDER, with Faker installed. See NOTICE."""

import gzip
import importlib
import sys
import unicodedata
from pathlib import Path

_LOCALES = """
    en en_US en_GB en_IE en_IN en_KE en_NG en_NZ en_PK es_ES es_MX pt_BR fr_FR de_DE it_IT nl_NL
    pl_PL sv_SE tr_TR ja_JP zh_CN
"""
_WORDS = "english-words", "american-words", "british-words", "english-contractions"
_PROPER = "english-upper", "english-proper-names", "american-proper-names", "english-abbreviations"
_PLACES = {"en_US": ("countries", "states"), "en_IN": ("cities", "states"), "en_AU": ("states",)}


def scowl(folder: Path, kinds: tuple[str, ...], sizes: tuple[int, ...]) -> set[str]:
    files = [folder / f"{kind}.{size}" for kind in kinds for size in sizes]
    lines = [line for file in files if file.exists() for line in file.read_text().split()]
    return {plain(line).replace("'", "") for line in lines if not line.endswith("'s")}


def faker(provider: str, locale: str, *prefixes: str) -> set[str]:
    source = importlib.import_module(f"faker.providers.{provider}.{locale}").Provider
    lists = [getattr(source, name) for name in dir(source) if name.startswith(prefixes)]
    found = {plain(entry) for each in lists if not callable(each) for entry in each}
    return {entry for entry in found if entry.isascii() and entry.isalpha() and len(entry) > 2}


def plain(word: str) -> str:
    decomposed = unicodedata.normalize("NFKD", word.lower())
    return "".join(c for c in decomposed if not unicodedata.combining(c))


def main(folder: Path) -> None:
    def names(*prefixes: str) -> set[str]:
        return set().union(*(faker("person", locale, *prefixes) for locale in _LOCALES.split()))

    places = set().union(*(faker("address", locale, *lists) for locale, lists in _PLACES.items()))
    lists = {
        "common": scowl(folder, _WORDS, (10, 20)),
        "ordinary": scowl(folder, _WORDS, (10, 20, 35, 40, 50)),
        "proper": scowl(folder, _PROPER, (10, 35, 40, 50)),
        "given_names": names("first_names", "first_romanized") - places,
        "family_names": names("last_names", "last_romanized"),
    }
    for name, words in lists.items():
        packed = gzip.compress("\n".join(sorted(words)).encode(), mtime=0)
        Path(__file__).with_name(f"{name}.txt.gz").write_bytes(packed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
