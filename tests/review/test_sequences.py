"""Random sequences of logs, decisions, undos, removals and runs, beside a plain model of the rules.

The model knows nothing of clustering. It takes each run's clusters from the workspace, and checks
what a run may not change. `MORE_EXAMPLES=20` tries twenty times as many sequences.
"""

import os
import random
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field

import polars as pl
import pytest
from fakes import FakeEncoder, labelled

import intentory
from intentory import IntentoryError
from intentory.workspace import counting, plan

TEXTS = labelled()["text"].to_list()
NAMES, ASIDE = ["a", "b", "c", "refund"], ["none", "-"]
STEPS = 30


@dataclass
class Decided:
    labels: dict = field(default_factory=dict)  # by text: a name, and whether it is confirmed
    followers: set = field(default_factory=set)  # put into a cluster, to have its intent
    kinds: dict = field(default_factory=dict)
    verdicts: dict = field(default_factory=dict)

    def rename(self, old, new):
        """To None deletes."""
        self.labels = {
            text: (new if name == old else name, confirmed)
            for text, (name, confirmed) in self.labels.items()
            if new or name != old
        }
        self.verdicts = {
            c: new if name == old else name
            for c, name in self.verdicts.items()
            if new or name != old
        }

    def label_members(self, texts, cluster, name):
        was = self.verdicts.get(cluster)
        for text in texts:
            own, confirmed = self.labels.get(text, (None, False))
            follows = text in self.followers
            if (confirmed and not follows) or (own in ASIDE and own != was):
                continue
            if name:
                self.labels[text] = name, follows
            elif own == was:
                self.labels.pop(text, None)


class Sequence:
    def __init__(self, folder, seed):
        self.folder, self.chance = folder, random.Random(seed)
        self.logs, self.days, self.decided, self.undone = {}, 0, Decided(), []
        self.cluster, self.seen = {}, {}  # the second has the queries that each was named with
        self.add_log(known=labelled("refund")[::3])

    def run(self, step):
        """A decided cluster keeps the queries that were there then, and gains no undecided ones."""
        self.work, before, verdicts = step(), self.cluster, self.decided.verdicts
        self.cluster = dict(self.work.queries["text", "cluster"].rows())
        for text in (
            text for text in self.cluster if before.get(text) not in (None, self.cluster[text])
        ):
            if before[text] in verdicts:
                assert text not in self.seen.get(before[text], ())
            elif self.cluster[text] in verdicts:
                assert before[text] in self.work.state.settled
        self.decided.followers &= self.cluster.keys()
        self.seen = {cluster: texts & self.cluster.keys() for cluster, texts in self.seen.items()}

    def add_log(self, **options):
        self.days += 1
        counts = Counter(self.chance.choices(self.chance.sample(TEXTS, 45), k=70))
        log = pl.DataFrame({"text": list(counts), "count": list(counts.values())})
        log = log.with_columns(date=pl.date(2026, 3, self.days))
        self.run(lambda: self.discover(log, **options))
        self.logs[self.work.logs["id"].max()] = counts

    def discover(self, log, **options):
        return intentory.discover(log, self.folder, encoder=FakeEncoder(), sample=100, **options)

    def regroup(self):
        self.run(lambda: self.discover(None, regroup=True))

    def remove_log(self):
        if len(self.logs) > 1:
            del self.logs[number := self.chance.choice(sorted(self.logs))]
            self.run(lambda: intentory.remove_log(self.work, number, encoder=FakeEncoder()))

    def decide(self, step, *arguments):
        """Whether the workspace stored a decision, which the model then has to follow."""
        before, moved_from = len(self.work.history), dict(self.cluster)
        try:
            self.result = step(*arguments)
        except IntentoryError:
            assert step.__name__ in ("merge", "split", "rename_intent")
        if stored := len(self.work.history) > before:
            self.undone.append((deepcopy(self.decided), moved_from, self.work.state.run))
        return stored

    def some_cluster(self):
        return self.chance.choice(sorted(set(self.cluster.values())))

    def some_text(self):
        return self.chance.choice(sorted(self.cluster))

    def members(self, cluster):
        return [text for text, own in self.cluster.items() if own == cluster]

    def name(self):
        cluster, name = self.some_cluster(), self.chance.choice([*NAMES, *ASIDE, None])
        old, is_new = (
            self.decided.verdicts.get(cluster),
            name not in [*self.work.intents, *ASIDE, None],
        )
        if self.decide(self.work.name, cluster, name):
            if is_new and old not in [*self.work.intents, *ASIDE, None]:  # it was the only cluster
                self.decided.rename(old, name)
            self.decided.label_members(self.members(cluster), cluster, name)
            self.seen[cluster] = set(self.members(cluster))
            self.decided.verdicts[cluster] = name
            self.decided.verdicts = {c: n for c, n in self.decided.verdicts.items() if n}
        assert self.decided.verdicts.get(cluster) == name

    def answer(self):
        text, name = self.some_text(), self.chance.choice([*NAMES, *ASIDE])
        step = self.chance.choice([self.work.move, lambda t, n: self.work.answer({t: n})])
        self.decide(step, text, name)
        self.decided.labels[text] = name, True
        self.decided.followers.discard(text)

    def move(self):
        text, cluster = self.some_text(), self.some_cluster()
        name = self.work.state.label(cluster)
        assert self.decide(self.work.move, text, cluster)
        self.cluster[text] = cluster
        self.decided.labels.pop(text, None)
        self.decided.labels |= {text: (name, True)} if name else {}
        (self.decided.followers.discard if name in ASIDE else self.decided.followers.add)(text)

    def set_kind(self):
        subject = self.chance.choice([self.some_text, self.some_cluster])()
        self.decide(self.work.set_kind, subject, kind := self.chance.choice(["junk", "request"]))
        texts = [subject] if isinstance(subject, str) else self.members(subject)
        self.decided.kinds |= dict.fromkeys(texts, kind)

    def merge(self):
        source, into, decided = self.some_cluster(), self.some_cluster(), self.decided
        theirs, name = self.work.state.label(source), self.work.state.label(into)
        name = name or (None if theirs in ASIDE else theirs)

        def merge():
            self.work.merge(source, into=into)

        if self.decide(merge):
            if name or source in decided.verdicts:
                own = theirs if theirs in ASIDE else name
                decided.label_members(self.members(source), source, own)
            if name and into not in decided.verdicts:
                decided.label_members(self.members(into), into, name)
                decided.verdicts[into] = name
            decided.verdicts.pop(source, None)
            self.cluster |= dict.fromkeys(self.members(source), into)

    def split(self):
        if self.decide(self.work.split, cluster := self.some_cluster()):
            part = self.work.queries.filter(cluster=self.result[1])["text"]
            assert set(part) < set(self.members(cluster))
            self.cluster |= dict.fromkeys(part, self.result[1])
            for text in part:
                if self.decided.labels.get(text) == (self.decided.verdicts.get(cluster), False):
                    del self.decided.labels[text]

    def change_intent(self):
        if self.work.intents:
            old, new = self.chance.choice(self.work.intents), self.chance.choice([*NAMES, None])
            if new is None:
                stored = self.decide(self.work.delete_intent, old)
            elif new in self.work.intents and new != old:
                stored = self.decide(lambda: self.work.merge_intents(old, into=new))
            else:
                stored = self.decide(self.work.rename_intent, old, new)
            if stored:
                self.decided.rename(old, new)

    def undo(self):
        if self.undone:
            self.work.undo()
            self.seen = {}
            self.decided, cluster, run = self.undone.pop()
            now = dict(self.work.queries["text", "cluster"].rows())
            assert run != self.work.state.run or now == cluster
            self.cluster = now

    def check(self, work):
        decided, counts = self.decided, sum(self.logs.values(), Counter())
        traffic, queries = Counter(), work.queries.to_dicts()
        assert {query["text"]: query["count"] for query in queries} == counts
        for query in queries:
            text = query["text"]
            name, confirmed = decided.labels.get(text, (None, False))
            assert query["cluster"] == self.cluster[text]
            assert query["intent"] == (name or decided.verdicts.get(query["cluster"])), text
            assert not name or (query["origin"] == "confirmed") == confirmed, text
            assert query["kind"] == decided.kinds.get(text, "request"), text
            if query["kind"] == "request":
                traffic[query["intent"] or query["covered_by"]] += query["count"]
        intents = dict(work.intent_table["intent", "traffic"].rows())
        assert traffic.keys() - {None, *ASIDE} <= intents.keys()
        assert intents == {intent: traffic[intent] for intent in intents}
        coverage = dict(work.coverage["status", "traffic"].rows())
        assert coverage["known"] + coverage["named"] == sum(intents.values())
        assert coverage["open"] == traffic[None]
        assert sum(coverage.values()) == work.clusters["traffic"].sum() == counts.total()
        examples = dict(work.examples.filter(origin="confirmed")["text", "label"].rows())
        answers = {t: name for t, (name, sure) in decided.labels.items() if sure and name != "-"}
        assert {t: name for t, name in answers.items() if t in counts}.items() <= examples.items()
        assert examples.items() <= answers.items()


@pytest.mark.parametrize("seed", range(4 * int(os.environ.get("MORE_EXAMPLES", 1))))
def test_any_sequence_follows_the_rules(tmp_path, monkeypatch, seed):
    if seed % 2:  # in several partitions, with runs that fit only their new queries
        monkeypatch.setattr(counting, "ROWS_IN_PARTITION", 60)
        monkeypatch.setattr(plan, "_CHEAP", 0)
    monkeypatch.setattr("intentory.reports.page.write_report", lambda state: None)
    sequence = Sequence(tmp_path, seed)
    weights = dict.fromkeys(["regroup", "remove_log", "set_kind", "merge", "split"], 1)
    weights |= dict.fromkeys(["add_log", "move", "change_intent"], 2)
    weights |= dict.fromkeys(["name", "answer", "undo"], 3)
    for step in sequence.chance.choices(list(weights), list(weights.values()), k=STEPS):
        print(step)
        getattr(sequence, step)()
        sequence.check(sequence.work)
    sequence.check(intentory.Workspace(tmp_path))
