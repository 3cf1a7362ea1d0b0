import pytest

from intentory import IntentoryError


@pytest.mark.parametrize("in_shell", [False, True])
def test_a_message_stays_as_written_and_python_is_told_of_keywords(in_shell, monkeypatch):
    monkeypatch.setattr(IntentoryError, "in_shell", in_shell)
    written = "week 3 --copy.csv has no queries. Name the column with --text-column."
    assert str(IntentoryError(written)).startswith(written)
    assert ("ReadOptions" in str(IntentoryError(written))) != in_shell
    assert str(IntentoryError("No log.")) == "No log."
