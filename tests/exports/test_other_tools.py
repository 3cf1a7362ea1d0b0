"""Each tool's export read as examples, and the user's own bot with new phrases added."""

import json
import re
import zipfile

import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError, ReadOptions
from intentory.formats.bots.package import zipped
from intentory.formats.examples import read_entity_lists, read_examples
from intentory.formats.markup import Span, marked
from intentory.formats.sources import each_source
from intentory.reports.exports.training import redacted

TEXT = "😀 to NYC"
ENTRIES = [{"value": "ny", "synonyms": ["NYC"]}]
ES = {
    "agent.json": {"language": "de", "supportedLanguages": ["fr"], "webhook": {"password": "x"}},
    "intents/fly.json": {
        "name": "fly",
        "responses": [{"messages": [{"speech": ["Gute Reise"]}], "parameters": [{"name": "city"}]}],
    },
    "intents/fly_usersays_de.json": [
        {"data": [{"text": "😀 to "}, {"text": "NYC", "meta": "@city", "alias": "city"}]}
    ],
    "intents/fly_usersays_fr.json": [],
    "intents/Sorry.json": {"name": "Sorry", "fallbackIntent": True, "contexts": []},
    "entities/city.json": {"name": "city"},
    "entities/city_entries_de.json": ENTRIES,
}
CX = {
    "agent.json": {"defaultLanguageCode": "de"},
    "intents/f/f.json": {
        "displayName": "fly",
        "parameters": [{"id": "city", "entityType": "@city"}],
    },
    "intents/f/trainingPhrases/de.json": {
        "trainingPhrases": [{"parts": [{"text": "😀 to "}, {"text": "NYC", "parameterId": "city"}]}]
    },
    "entityTypes/city/entities/de.json": {"entities": ENTRIES},
}
LOCALE = "Trips/BotLocales/en_GB"
LEX = {
    "Manifest.json": {"metadata": {}},
    "Trips/Bot.json": {"name": "Trips"},
    f"{LOCALE}/Intents/fly/Intent.json": {
        "name": "fly",
        "sampleUtterances": [{"utterance": "😀 to {City}"}],
        "intentClosingSetting": "Safe travels",
    },
    f"{LOCALE}/Intents/fly/Slots/City/Slot.json": {"name": "City", "slotTypeName": "city"},
    f"{LOCALE}/SlotTypes/city/SlotType.json": {
        "name": "city",
        "slotTypeValues": [{"sampleValue": {"value": "NYC"}}],
    },
}
DOCUMENTS = {
    "Rasa": {
        "rasa_nlu_data": {
            "common_examples": [
                {
                    "text": TEXT,
                    "intent": "fly",
                    "entities": [{"start": 5, "end": 8, "entity": "city"}],
                }
            ],
            "lookup_tables": [{"name": "city", "elements": ["NYC"]}],
        }
    },
    "LUIS": {
        "luis_schema_version": "7.0.0",
        "closedLists": [{"name": "city", "subLists": [{"canonicalForm": "ny", "list": ["NYC"]}]}],
        "utterances": [
            {
                "text": TEXT,
                "intent": "fly",
                "entities": [{"entity": "city", "startPos": 6, "endPos": 8}],
            }
        ],
    },
    "CLU": {
        "projectFileVersion": "2022-05-01",
        "assets": {
            "entities": [
                {
                    "category": "city",
                    "list": {"sublists": [{"listKey": "ny", "synonyms": [{"values": ["NYC"]}]}]},
                }
            ],
            "utterances": [
                {
                    "text": TEXT,
                    "intent": "fly",
                    "entities": [{"category": "city", "offset": 6, "length": 3}],
                }
            ],
        },
    },
    "Watson": {
        "counterexamples": [],
        "entities": [{"entity": "city", "values": ENTRIES}],
        "intents": [
            {
                "intent": "fly",
                "examples": [{"text": TEXT, "mentions": [{"entity": "city", "location": [5, 8]}]}],
            }
        ],
    },
}


def check(path):
    (source,) = each_source(path)
    examples = read_examples(source, ReadOptions(), entities=True)
    assert marked(examples).rows() == [("😀 to [NYC](city)", "fly")]
    assert "NYC" in read_entity_lists(source, ReadOptions()).lookups["city"]


@pytest.mark.parametrize("tool", DOCUMENTS)
def test_an_export_in_one_file(tool, tmp_path):
    (path := tmp_path / "bot.json").write_text(json.dumps(DOCUMENTS[tool]), "utf-8-sig")
    check(path)
    path.write_text(json.dumps(DOCUMENTS[tool]).replace('"text"', '"words"'))
    with pytest.raises(IntentoryError, match=f"bot.json is not as {tool}"):
        check(path)


@pytest.mark.parametrize("files", [ES, CX, LEX], ids=["ES", "CX", "Lex"])
def test_an_export_in_many_files(files, tmp_path):
    (path := tmp_path / "bot.zip").write_bytes(zipped(files))
    check(path)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "bot")
    check(tmp_path / "bot")


def test_an_agent_with_no_phrases_is_an_error(tmp_path):
    (path := tmp_path / "bot.zip").write_bytes(zipped({"agent.json": {}}))
    with pytest.raises(IntentoryError, match="no labelled examples"):
        read_examples(path, ReadOptions())


@pytest.mark.parametrize("marks", [["config.yml", "other/config.yml"], ["other/domain.yml"]])
def test_a_rasa_project_is_its_own_data(marks, tmp_path):
    def nlu(text):
        return f"nlu:\n- intent: a\n  examples: |\n    - {text}\n    stray\n"

    files = {
        "data/nlu.yml": nlu("caf\\u00e9"),
        "data/more/old.json": json.dumps(DOCUMENTS["Rasa"]),
        **dict.fromkeys(["venv/lib/nlu.yml", "other/data/nlu.yml", "tests/nlu.yml"], nlu("no")),
        **dict.fromkeys(marks, ""),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert read_examples(tmp_path, ReadOptions())["text"].to_list() == [TEXT, "café"]


def reviewed(files, tmp_path):
    (tmp_path / "bot.zip").write_bytes(zipped(files))
    work = intentory.discover(
        labelled()["text"].to_list(),
        tmp_path / "work",
        known=tmp_path / "bot.zip",
        encoder=FakeEncoder(),
    )
    work.answer({"a flight please": "fly", "my money": "refund", "qwfp": "none"})
    return work


def exported(work, format, path, **keywords):
    intentory.export(work, format, path, force=True, **keywords)
    with zipfile.ZipFile(path) as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


@pytest.mark.parametrize("everything", [False, True])
def test_dialogflow_gets_copies_of_the_users_own_intents(tmp_path, everything):
    work = reviewed(ES, tmp_path)
    files = exported(work, "dialogflow", tmp_path / "new.zip", everything=everything)
    assert files["agent.json"] == {"language": "de", "supportedLanguages": ["fr"]}
    assert files["intents/fly.json"] == ES["intents/fly.json"]
    assert files["intents/none.json"] == ES["intents/Sorry.json"]
    old, new = files["intents/fly_usersays_de.json"]
    assert ([old], new["data"][0]["text"]) == (
        ES["intents/fly_usersays_de.json"],
        "a flight please",
    )
    assert {"intents/fly_usersays_fr.json", "intents/refund_usersays_de.json"} <= files.keys()
    with pytest.raises(IntentoryError, match="de, fr, not `en`"):
        exported(work, "dialogflow", tmp_path / "new.zip", language="en")


def test_dialogflows_limits_count_the_phrases_that_are_there(tmp_path, monkeypatch):
    monkeypatch.setattr("intentory.formats.bots.dialogflow.PHRASES_PER_INTENT", 1)
    work = reviewed(ES, tmp_path)
    work.answer({"long " * 160: "other"})
    with pytest.raises(IntentoryError, match=r"cannot hold 2 of 4(?=.*at most 1\))(?=.*768)"):
        exported(work, "dialogflow", tmp_path / "new.zip")


def test_lex_gets_a_copy_of_the_users_own_bot(tmp_path):
    files = exported(reviewed(LEX, tmp_path), "lex", tmp_path / "new.zip")
    assert files[f"{LOCALE}/Intents/fly/Intent.json"]["sampleUtterances"].pop() == {
        "utterance": "a flight please"
    }
    added = files.pop(f"{LOCALE}/Intents/refund/Intent.json")
    assert (files, added["sampleUtterances"]) == (LEX, [{"utterance": "my money"}])


def test_lexs_fallback_gets_no_utterances_and_new_intents_get_ids(tmp_path):
    oops = {"name": "Oops", "parentIntentSignature": "AMAZON.FallbackIntent"}
    work = reviewed(LEX | {f"{LOCALE}/Intents/Oops/Intent.json": oops}, tmp_path)
    work.answer({"what": "oops", "eh": "FallbackIntent"})
    files = exported(work, "lex", tmp_path / "new.zip")
    assert files[f"{LOCALE}/Intents/Oops/Intent.json"] == oops
    assert not any("Fallback" in name for name in files)
    assert re.fullmatch("[0-9A-Z]{10}", files[f"{LOCALE}/Intents/refund/Intent.json"]["identifier"])


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("_LOCALE_CHARACTERS", 30, "at most 30 characters"),
        ("_MORE_INTENTS", {"en_GB": 1}, "1 intents"),
    ],
)
def test_a_lex_locale_has_limits(limit, value, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(f"intentory.formats.bots.lex.{limit}", value)
    with pytest.raises(IntentoryError, match=f"cannot hold 1 of 2 .*{reason}"):
        exported(reviewed(LEX, tmp_path), "lex", tmp_path / "new.zip")


def test_dialogflows_fallback_is_written_once(tmp_path):
    work = reviewed(ES, tmp_path)
    work.answer({"what": "Sorry"})
    files = exported(work, "dialogflow", tmp_path / "new.zip")
    assert sum("Sorry" in str(content) for content in files.values()) == 1
    assert len(files["intents/none_usersays_de.json"]) == 2


def test_a_bot_that_has_moved_or_a_language_in_doubt_stops_the_export(tmp_path):
    korean = "Trips/BotLocales/ko_KR/Intents/fly/Intent.json"
    work, target = reviewed(LEX | {korean: {"name": "fly"}}, tmp_path), tmp_path / "new.zip"
    work.answer({"비행기 예약": "fly"})
    with pytest.raises(IntentoryError, match="own: en-gb, ko-kr"):
        exported(work, "lex", target)
    assert "비행기" in str(exported(work, "lex", target, language="ko_KR")[korean])
    (tmp_path / "bot.zip").unlink()
    with pytest.raises(IntentoryError, match=r"bot\.zip, which is no longer there"):
        exported(work, "lex", target)
    with pytest.raises(IntentoryError, match="takes a locale"):
        exported(work, "lex", target, everything=True, language="xx-YY")


def test_dialogflows_binary_export_is_named(tmp_path):
    (tmp_path / "agent.blob").write_bytes(b"\n\xff\x12")
    with pytest.raises(IntentoryError, match="JSON package"):
        read_examples(tmp_path / "agent.blob", ReadOptions())


def test_without_one_lex_gets_a_new_bot(tmp_path):
    assert "intentory/Bot.json" in exported(reviewed(CX, tmp_path), "lex", tmp_path / "new.zip")
    labels = read_examples(tmp_path / "new.zip", ReadOptions())["label"]
    assert labels.to_list() == ["fly", "refund"]


@pytest.mark.parametrize(
    ("format", "name"), [("rasa", "a.yml"), ("dialogflow", "a.zip"), ("examples", "a.csv")]
)
def test_exports_keep_markup_and_mark_up_new_examples(tmp_path, format, name):
    cities = ("Paris", "Rome", "Oslo", "Lima", "Cairo", "Tokyo", "Delhi", "Quito")
    starts = ("fly to", "a flight to", "get me to", "book a plane to")
    known = {
        "fly": [
            f"{start} [{city}](city) {day}"
            for start in starts
            for city in cities
            for day in ("today", "now")
        ],
        "greet": ["hello there", "good morning"],
    }
    work = intentory.discover(
        labelled()["text"].to_list(), tmp_path / "work", known=known, encoder=FakeEncoder()
    )
    work.answer({"fly to Madrid today": "fly", "my money": "refund"})
    intentory.export(work, format, tmp_path / name, everything=True)
    back = marked(read_examples(tmp_path / name, ReadOptions(), entities=True))["text"]
    assert set(back) == {
        *known["fly"],
        *known["greet"],
        "fly to [Madrid](city) today",
        "my money",
    }


def test_redacting_moves_the_markup_along():
    text = "mail jo@example.com or al@example.com in Paris"
    found = redacted(text, [Span(5, 19, "email", "jo"), Span(41, 46, "city")])
    assert found == (
        "mail <email> or <email> in Paris",
        [Span(5, 12, "email"), Span(27, 32, "city")],
    )
