"""Logs of many distinct queries: a few phrases, each with a made-up word."""

import polars as pl
from fakes import PHRASES


def log_of(intents, size, day=2, start=0):
    phrases = [(phrase, intent) for intent in intents for phrase in PHRASES[intent]]
    rows = [(*phrases[n % len(phrases)], n) for n in range(start, start + size)]
    return pl.DataFrame(
        {
            "text": [f"{phrase} {word(n)}" for phrase, _, n in rows],
            "url": [f"https://{intent}.example/" for _, intent, _ in rows],
            "count": [1 + n % 3 for *_, n in rows],
            "date": [f"2026-03-{day + n % 5:02}" for *_, n in rows],
            "truth": [intent for _, intent, _ in rows],
        }
    )


def word(number):
    return "".join("bdfgklmnpr"[int(digit)] + "o" for digit in f"{number:04}")
