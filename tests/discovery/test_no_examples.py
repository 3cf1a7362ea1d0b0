"""Intents that are known by a name or an article alone. The texts are model-written."""

from itertools import product

import polars as pl
import pytest
from fakes import FakeEncoder

import intentory

# A name shares a word with only some of its queries, and those share others with the rest.
WORDINGS = {
    "refund": ["refund money back", "refund money", "money back"],
    "delivery": ["delivery parcel late", "delivery parcel", "parcel late"],
    "password": ["password login forgotten", "password login", "login forgotten"],
    "none": ["weather rain tomorrow", "weather rain", "rain tomorrow"],
}
LOG = pl.DataFrame(
    [
        (f"{wording} {when}", intent)
        for intent, wordings in WORDINGS.items()
        for wording, when in product(wordings, ["today", "again", "now", "monday", "soon"])
    ],
    ["text", "wanted"],
    orient="row",
)
TEXTS, INTENTS = LOG["text"].to_list(), list(WORDINGS)[:-1]
NAMES = pl.DataFrame({"intent": INTENTS})
ARTICLES = pl.DataFrame({"title": INTENTS, "body": [f"About {name}. " * 60 for name in INTENTS]})


@pytest.mark.parametrize("known", [NAMES, ARTICLES], ids=["names", "articles"])
def test_a_log_teaches_the_words_that_a_name_lacks(known):
    model = intentory.train(known, log=TEXTS, encoder=FakeEncoder())
    answers = model.predict(["money back", "parcel late", "login forgotten", "rain tomorrow"])
    assert [answer.intent for answer in answers] == [*INTENTS, "none"]
    examples = pl.DataFrame({n: getattr(model.examples, n) for n in ("texts", "labels", "origins")})
    found = examples.join(LOG, left_on="texts", right_on="text")
    assert set(found["origins"]) == {"inferred"} and (found["labels"] == found["wanted"]).all()


@pytest.mark.parametrize("known", [NAMES, ARTICLES], ids=["names", "articles"])
def test_names_and_articles_cover_their_queries(known, tmp_path):
    work = intentory.discover(TEXTS, tmp_path / "w", known=known, encoder=FakeEncoder())
    found = LOG.join(work.queries, on="text").with_columns(pl.col("covered_by").fill_null("none"))
    wanted = found.filter(pl.col("wanted") != "none")
    assert (wanted["guess"] == wanted["wanted"]).all()  # also without a word of the name
    assert found.filter(covered_by=pl.col("wanted"))["wanted"].n_unique() == len(WORDINGS)
    assert set(found.filter(wanted="none")["covered_by"]) == {"none"}


def test_a_workspace_infers_nothing_that_a_person_has_discarded(tmp_path):
    work = intentory.discover(TEXTS, tmp_path / "w", known=NAMES, encoder=FakeEncoder())
    inferred = set(intentory.train(work, encoder=FakeEncoder()).examples.texts) & set(TEXTS)
    work.answer({min(inferred): "-"})
    assert min(inferred) not in intentory.train(work, encoder=FakeEncoder()).examples.texts


def test_intents_with_examples_take_nothing_from_the_log():
    examples = pl.DataFrame({"text": [f"refund {n}" for n in range(10)], "label": "refund"})
    model = intentory.train([NAMES, examples], log=TEXTS, encoder=FakeEncoder())
    pairs = zip(model.examples.labels, model.examples.origins, strict=True)
    assert {label for label, origin in pairs if origin == "inferred"} == {"delivery", "password"}


def test_the_report_lists_articles_to_write_to_mend_and_to_drop(tmp_path):
    down = (pl.col("wanted") == "refund").replace_strict({True: "down", False: "up"})
    spare = pl.DataFrame({"title": "Fax numbers", "body": "Our fax machines."})
    intentory.discover(
        LOG.select("text", thumb=down),
        tmp_path / "w",
        known=pl.concat([ARTICLES, spare]),
        encoder=FakeEncoder(),
        options=intentory.ReadOptions(failed={"thumb": "down"}),
    )
    parts = (tmp_path / "w/report.html").read_text("utf-8").split("<h2>")
    sections = dict(part.split("</h2>") for part in parts[1:])
    assert "weather rain" in sections["Articles to write"]
    titles = [*INTENTS, "Fax numbers"]
    assert [t for t in titles if t in sections["Unhelpful articles"]] == ["refund"]
    assert [t for t in titles if t in sections["Articles that nobody needs"]] == ["Fax numbers"]


def test_a_few_requests_show_no_article_to_be_unneeded(tmp_path):
    intentory.discover(TEXTS[:2], tmp_path / "w", known=ARTICLES, encoder=FakeEncoder())
    assert "nobody needs" not in (tmp_path / "w/report.html").read_text("utf-8")


def test_a_stock_sentence_that_a_description_means_is_not_learnt_as_none():
    known = pl.DataFrame(
        {"intent": ["emi", *INTENTS], "description": ["pay in instalments", *INTENTS]}
    )
    model = intentory.train(known, encoder=FakeEncoder())
    assert model.predict("can i pay in instalments")[0].intent == "emi"
