"""Downloading the open sources of tags: THUOCL and the HowNet sememe list, both THUNLP's (MIT)."""

from pathlib import Path

from intentory.errors import IntentoryError
from intentory.machine import cache_folder
from intentory.progress import track

_THUNLP = "https://raw.githubusercontent.com/thunlp"
_THUOCL = f"{_THUNLP}/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data"
_HOWNET = f"{_THUNLP}/sememe_prediction/f83c98bf09d164407d5ecb5d13e9820571b148f4"
SHA256 = {
    "THUOCL_IT.txt": "e8cd42c9f5559735fa3bfb91515cbe051f991efd4a803038a1d5c0da85af3526",
    "THUOCL_animal.txt": "bcdc95a32fe713d4bc32957ae26174e3b464908e318e821c9abb295e90249145",
    "THUOCL_caijing.txt": "68e63d2009e59c6f388eeaa789d19b6a681657de3e8e56cc3479b21cd8548542",
    "THUOCL_car.txt": "58ffd756b89e8574852bc72c254276a1d7fa8821342eb3cbf3be73ca33ab921c",
    "THUOCL_chengyu.txt": "c339d5d6e37d4f8ecdcb82f2a02b7fdfc66796f0a5215155f2aff8a77e89a7eb",
    "THUOCL_diming.txt": "ca5574399da5750a2c36dc373f36e31a66ed1f8a4b21646df6ca44ec0b888d89",
    "THUOCL_food.txt": "084caa96ad4f976720003e9420097ba7cb5ddbb17f9f8c8f76bc4b8e0cc777fd",
    "THUOCL_law.txt": "8ef1a5f41052ac95dedde88b167c5031a43b3e0211bf128b6125736cc76ef7b2",
    "THUOCL_lishimingren.txt": "d0e5094016e6db8c55d363dc022f48f7b1753cf6d07e216f63cf522ce8e53605",
    "THUOCL_medical.txt": "a01f39f1677af0b6a620bbc68bf293e8e436f06248b74adb625cd61d9ad7bbcd",
    "THUOCL_poem.txt": "f7045571f57114a3a70d2eaaeec8f991897d536be808f93161709f1289c8108c",
    "hownet.txt": "3457a84260490784e502a2bbac134870015f74cd0fe2c57f0e758d14c7e17ba1",
}


def address(name: str, mirror: str | None = None) -> str:
    """A mirror holds every file, under its own name, in one folder."""
    home = _THUOCL if name.startswith("THUOCL") else _HOWNET
    return f"{(mirror or home).rstrip('/')}/{name}"


def download_sources(mirror: str | None = None) -> list[Path]:
    """The files in the cache, each checked against its hash. Those already there are kept."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    files = []
    for name in track(list(SHA256), "Downloading tag sources"):
        url = address(name, mirror)
        try:
            file = pooch.retrieve(url, SHA256[name], fname=name, path=cache_folder() / "tags")
        except (OSError, ValueError) as error:
            raise IntentoryError(
                f"Could not download {url} ({error}). Name another place that has the file with "
                "--mirror URL, or give the sources as files: `intentory tags build FOLDER -o TAGS`."
            ) from None
        files.append(Path(file))
    return files
