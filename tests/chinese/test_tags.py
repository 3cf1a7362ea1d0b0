import hashlib
import threading
import zipfile
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentory import IntentoryError, ReadOptions, build_tags
from intentory.knowledge import tag_downloads
from intentory.text.lookup.tags import Tags

THUOCL = "\ufeff北京\t1119506\r上海 \t 8\r柴塔村\t3?\r"
SEMEMES = " \n功能词 特定 \n糖尿病\n代谢 疾病 \n北京\n地方 国都 \n"
GLOSSARY = (
    "糖尿病 N disease|疾病,#sugar|糖\n注意\tV\tPayAttention|注意\n"
    "医生          N    {human|人:HostOf={Occupation|职位}}\n"
)
RDF = (
    '<http://e.org/a> <http://www.w3.org/2000/01/rdf-schema#label> "阿凡达" .\n'
    "<http://e.org/a> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://e.org/Film> .\n"
    '<http://e.org/a> <http://e.org/year> "2009" .\n'
)


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("THUOCL_diming.txt", THUOCL, {"北京": ["diming"], "上海": ["diming"]}),
        ("hownet.txt", SEMEMES, {"糖尿病": ["代谢", "疾病"], "北京": ["地方", "国都"]}),
        ("renamed.txt", SEMEMES, {"糖尿病": ["代谢", "疾病"], "代谢": []}),
        ("glossary.dat", GLOSSARY, {"糖尿病": ["疾病"], "医生": ["人"], "注意": []}),
        ("own.csv", "word,tags\n新浪網,网站 | 门户\n空,\n", {"新浪网": ["网站", "门户"], "空": []}),
        ("own.txt", "word\ttags\n新浪网\t网站|门户\n", {"新浪网": ["网站", "门户"], "word": []}),
        ("own.jsonl", '{"word": "QQ", "tags": ["软件", "聊天"]}\n', {"qq": ["软件", "聊天"]}),
        ("歌手.txt", "王菲\n周杰伦\n", {"王菲": ["歌手"], "周杰伦": ["歌手"]}),
        ("entities.csv", "name,type\n王菲,歌手\n", {"王菲": ["歌手"]}),
        ("graph.nt", RDF, {"阿凡达": ["film"]}),
        (
            "graph.tsv",
            "subject\trelation\tobject\n英雄\tdirector\t张艺谋\n",
            {"张艺谋": ["director"], "英雄": ["subject of director"]},
        ),
    ],
)
def test_every_kind_of_source_is_read(tmp_path, name, content, expected):
    tags = build_tags(write(tmp_path / name, content))
    assert {word: list(tags.of(word)) for word in expected} == expected


def test_a_source_in_another_encoding_is_refused_until_it_is_named(tmp_path):
    path = write(tmp_path / "glossary.dat", GLOSSARY, "gb18030")
    with pytest.raises(IntentoryError, match="--encoding"):
        build_tags(path)
    assert build_tags(path, options=ReadOptions(encoding="gb18030")).of("糖尿病") == ("疾病",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", "", "no word with a tag"),
        ("hownet.txt", SEMEMES + "上海\n", "cut short"),
        ("cells.txt", "北京,地方\n上海,地方\n", "--layout csv"),
        ("other.csv", "a,b\nx,y\n", "`word` and `tags`"),
        ("other.csv", "term,tags\nx,y\n", "--text-column"),
    ],
)
def test_a_bad_source_leaves_the_old_repository(tmp_path, name, content, message):
    output = tmp_path / "tags"
    Tags({"北京": ["地方"]}).save(output)
    with pytest.raises(IntentoryError, match=message):
        build_tags(write(tmp_path / name, content), output)
    assert Tags.load(output).of("北京") == ("地方",)


def test_a_source_is_never_overwritten(tmp_path):
    source = write(tmp_path / "sources" / "hownet.txt", SEMEMES)
    with pytest.raises(IntentoryError, match="is the input"):
        build_tags(source.parent, source)


def test_a_repository_can_be_extended(tmp_path):
    Tags({"北京": ["地方"], "北京烤鸭": ["食物"]}).save(tmp_path / "old")
    tags = build_tags([tmp_path / "old", pl.DataFrame({"word": ["北京"], "tags": ["城市|地方"]})])
    assert tags.pairs() == [("北京", "地方"), ("北京", "城市"), ("北京烤鸭", "食物")]


def test_the_commands_merge_a_folder_and_look_words_up(tmp_path, run):
    write(tmp_path / "sources" / "THUOCL_diming.txt", THUOCL)
    write(tmp_path / "sources" / "hownet.txt", SEMEMES)
    write(tmp_path / "sources" / "sources.tsv", "file\turl\tsha256\na\tb\tc\n")
    for _ in range(2):  # the second build finds the first in its folder
        assert "4 words" in run("tags", "build", "sources", "-o", "sources/tags").stdout
    assert run("tags", "show", "sources/tags", "北京").stdout == "北京\tdiming|地方|国都\n"
    assert "糖尿病\t代谢|疾病" in run("tags", "show", "sources/tags", "糖尿病注意什麼").stdout
    assert "tags build" in run("tags", "show", "missing", "北京", status=2).stderr


@given(
    st.dictionaries(st.text("甲乙丙", min_size=1, max_size=5), st.sets(st.sampled_from("xyz"))),
    st.lists(st.text("甲乙丙丁", max_size=8), max_size=4),
)
def test_matching_agrees_with_trying_every_substring(words, texts):
    tags = Tags(words)
    assert len(tags) == sum(map(bool, words.values()))
    for text, row in zip(texts, tags.counts(texts).toarray(), strict=True):
        pieces = [text[start:end] for end in range(len(text) + 1) for start in range(end)]
        found = [(tag, len(piece)) for piece in pieces for tag in words.get(piece, ())]
        characters = Counter(tag for tag, length in found for _ in range(min(length, 4)))
        assert list(row) == [characters[name] for name in tags.names]


def test_latin_words_match_whole():
    tags = Tags({"App": ["软件"], "new york": ["城市"]})
    counts = tags.counts(["happy apple", "安装app吧 in new york"])
    assert counts.toarray().tolist() == [[0, 0], [3, 4]]


def test_a_damaged_or_newer_file_is_refused(tmp_path):
    path = tmp_path / "tags"
    Tags({"北京": ["地方"]}).save(path)
    whole = path.read_bytes()
    for damaged in (whole[:-30], whole[:160] + bytes(20) + whole[180:], b"word,tags\n"):
        path.write_bytes(damaged)
        with pytest.raises(IntentoryError, match="damaged"):
            Tags.load(path)
    with zipfile.ZipFile(path, "w") as archive, archive.open("intentory_tags.npy", "w") as file:
        np.save(file, np.array(2))
    with pytest.raises(IntentoryError, match="Upgrade"):
        Tags.load(path)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local server with two small sources, pinned in place of the real ones."""
    contents = {"THUOCL_diming.txt": THUOCL, "hownet.txt": SEMEMES}
    files = [write(tmp_path / "served" / name, content) for name, content in contents.items()]
    pinned = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    monkeypatch.setattr(tag_downloads, "SHA256", pinned)
    monkeypatch.setenv("INTENTORY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_sources_are_downloaded_once(tmp_path, mirror):
    assert build_tags(mirror=mirror).of("北京") == ("diming", "地方", "国都")
    (tmp_path / "served" / "hownet.txt").unlink()
    assert build_tags(mirror=mirror).of("糖尿病") == ("代谢", "疾病")


def test_a_changed_or_missing_download_is_refused(tmp_path, mirror):
    served = write(tmp_path / "served" / "hownet.txt", SEMEMES + "a\nb\n")
    with pytest.raises(IntentoryError, match="SHA256"):
        build_tags(output=tmp_path / "tags", mirror=mirror)
    served.unlink()
    with pytest.raises(IntentoryError, match=r"404.*--mirror"):
        build_tags(output=tmp_path / "tags", mirror=mirror)
    assert not (tmp_path / "tags").exists()


def test_a_build_does_not_replace_another_kind_of_file(tmp_path):
    (words := tmp_path / "food.txt").write_text("饺子\n", "utf-8")
    (mine := tmp_path / "mine.csv").write_text("keep")
    with pytest.raises(IntentoryError, match="no tag repository"):
        build_tags(words, mine)
    assert mine.read_text() == "keep"
