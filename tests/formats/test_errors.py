import pytest

from intentory import IntentoryError


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Name it with --text-column.", "Name it with `ReadOptions(text_column=...)`."),
        ("Give --count-column 'a b' or", "Give `ReadOptions(count_column='a b')` or"),
        ("with --where role=user, or", "with `ReadOptions(where={'role': 'user'})`, or"),
        ("with --where 'a!=Bot'.", "with `ReadOptions(where={'a!': 'Bot'})`."),
        ("--header-line 0", "`ReadOptions(header_line=0)`"),
        ("--per-intent takes a number", "`per_intent=...` takes a number"),
        ("Give --source NAME or --replace.", "Give `source=...` or `replace=True`."),
        ("export them with --all", "export them with `everything=True`"),
        ("has `--x-y` in a--b.csv: `intentory logs w --remove 1`",) * 2,
    ],
)
def test_python_sees_keywords_and_the_shell_sees_options(written, shown, monkeypatch):
    monkeypatch.setattr(IntentoryError, "in_shell", False)
    assert str(IntentoryError(written)) == shown
    monkeypatch.setattr(IntentoryError, "in_shell", True)
    assert str(IntentoryError(written)) == written
