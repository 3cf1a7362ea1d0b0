"""Each language's own `cases.toml`."""

import re

import polars as pl
import pytest

from intentory.classifier.training.preparation import fit_lexicon
from intentory.discovery.chats.kinds import with_kinds
from intentory.languages import INSTALLED
from intentory.text.kinds import Prompt, prompt_codes
from intentory.text.lexicon import Lexicon
from intentory.text.normalize import normalize
from intentory.text.polarity.refusals import find_refusals
from intentory.text.requests import Requests

CASES = INSTALLED.tables("cases")


def each(section):
    return [case for table in CASES.values() for case in table.get(section, {}).items()]


def having(section):
    return [code for code, table in CASES.items() if section in table]


@pytest.mark.parametrize(("message", "wanted"), each("request"))
def test_the_request_in_a_message(message, wanted):
    assert Requests().extract_all([message]) == [wanted]


@pytest.mark.parametrize(("message", "refused"), each("refused"))
def test_what_a_message_refuses(message, refused):
    found = find_refusals([normalize(message)])
    assert (found[0].refused if found else "") == refused


@pytest.mark.parametrize("code", having("kinds"))
def test_the_kinds_of_a_chat(code):
    wanted = {text: kind for kind, texts in CASES[code]["kinds"].items() for text in texts}
    queries = pl.DataFrame({"key": list(wanted), "prepared": Lexicon().prepare(wanted), "count": 1})
    turns = pl.DataFrame(schema=dict.fromkeys(["row", "prompt"], pl.UInt32))
    corrected = pl.DataFrame(schema=dict.fromkeys(["key", "kind"], pl.String))
    found = with_kinds(queries.with_row_index("row"), turns, corrected)
    assert dict(found.select("key", "kind").rows()) == wanted


@pytest.mark.parametrize(("asked_for", "turns"), each("prompts"))
def test_what_an_agent_asks_for(asked_for, turns):
    assert set(prompt_codes(pl.Series(turns))) == {Prompt[asked_for.upper()]}


@pytest.mark.parametrize("code", having("spelling"))
def test_spellings_become_those_of_the_examples(code):
    examples, prepared = CASES[code]["spelling"].values()
    assert fit_lexicon(Lexicon(), examples).prepare(prepared) == list(prepared.values())


@pytest.mark.parametrize("topic", ["courtesies", "footers", "refusals"])
def test_every_pattern_compiles_and_names_entries_of_its_file(topic):
    for code, table in INSTALLED.tables(topic).items():
        assert set(re.findall(r"\{([a-z_]+)\}", str(list(table.values())))) <= table.keys()
        for key in table:
            re.compile(INSTALLED.pattern(topic, key, code))
