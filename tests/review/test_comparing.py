"""“Did it help?” on the review page, through a sequence of steps."""

import time

import pytest

import intentory
from intentory.web.review.comparing import Comparer
from intentory.web.review.training import Trainer


def finished(part):
    while (status := part.status())["running"]:
        time.sleep(0.02)
    assert "error" not in status
    return status


def opened(path):
    work = intentory.Workspace(path, report=False)
    trainer = Trainer(work, path.parent / "model")
    return work, trainer, Comparer(work, trainer)


@pytest.fixture
def page(work, ids):
    work.name(ids[0], "track")
    work, trainer, comparer = opened(work.path)
    trainer.start("fast")
    finished(trainer)
    return work, trainer, comparer


def compared(comparer):
    comparer.start()
    return finished(comparer)


def judge(work, comparer, count):
    asked = comparer.questions(count, [])
    work.answer(
        {q["text"]: q["alternatives"][0] if "parcel" in q["text"] else "none" for q in asked}
    )


def test_a_gain_survives_a_rename_and_a_restart(page):
    work, _, comparer = page
    assert compared(comparer)["left"] >= 30  # the cluster's rows, which nobody has checked
    judge(work, comparer, 20)
    before = comparer.status()
    assert "is better" in before["sentences"][0]
    work.rename_intent("track", "where_is_it")
    work.rename_intent("refund", "track")
    for each in (comparer, opened(work.path)[2]):
        assert each.status()["sentences"] == before["sentences"]
        assert ["where_is_it"] in [asked["alternatives"] for asked in each.questions(50, [])]
    assert b"parcel" not in (work.path / "comparison.parquet").read_bytes()


def test_earlier_answers_are_no_judgement_and_leave_the_baseline_alone(page, ids):
    work, _, comparer = page
    compared(comparer)
    first = comparer.result()
    judge(work, comparer, 10)
    work.name(ids[2], "none")
    status = compared(comparer)
    assert comparer.result().answers["old"].equals(first.answers["old"])
    assert comparer.result().gain is None and status["left"] == len(first.sample) - 10


def test_only_other_examples_make_the_model_stale(page, ids):
    work, trainer, comparer = page
    work.answer({work.queries.filter(cluster=ids[3])["text"][0]: None})
    assert (trainer.status()["stale"], trainer.status()["method"]) == (False, "fast")
    compared(comparer)
    judge(work, comparer, 5)
    verdict = comparer.status()["sentences"][0]
    assert trainer.status()["stale"]
    trainer.start("fast")
    assert not finished(trainer)["stale"]
    assert "sentences" not in comparer.status() and comparer.status()["earlier"][0] == verdict
