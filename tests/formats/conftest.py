import pytest


@pytest.fixture
def file(tmp_path):
    """Write text or bytes, exactly as given, under a name in the test's folder."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(params=[8_000_000, 7], ids=["whole", "in pieces"])
def blocks(request, monkeypatch):
    """Where a large file is cut into blocks must not matter."""
    monkeypatch.setattr("intentory.formats.files.BLOCK", request.param)
