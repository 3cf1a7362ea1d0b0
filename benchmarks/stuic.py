"""The tag repository, and the five experiments of the ST-UIC paper on smp2017."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Perceptron
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from benchmarks import stuic_paper as paper
from benchmarks.common import parser, print_table, read
from intentory import build_tags
from intentory.classifier.features.stuic import CKTS, Weighting, terms_of
from intentory.classifier.learners import Inputs
from intentory.classifier.learners.logistic import Logistic
from intentory.text.normalize import normalize
from intentory.text.parsing.parser import Parser
from intentory.text.parsing.target_words import read_queries

MEASURES = ["Accuracy", "Precision", "Recall", "F1"]
CLASSIFIERS = {
    "SVM": LinearSVC(random_state=0),
    "Perceptron": Perceptron(random_state=0),
    "Random forest": RandomForestClassifier(random_state=0),
    "Gaussian NB": GaussianNB(),
    "k-NN": KNeighborsClassifier(),
}


class Experiment:
    """Every query is read once. Rows of train and dev come first, then those of test."""

    def __init__(self, data):
        rows = read(data, "smp2017", "train", "dev", "test")
        self.tags, self.parser = build_tags(data / "tags"), Parser.find()
        self.readings = list(read_queries(list(map(normalize, rows["text"])), self.parser))
        self.names, self.labels = np.unique(rows["label"].to_list(), return_inverse=True)
        self.train, self.test = np.split(
            np.arange(len(rows)), [-len(read(data, "smp2017", "test"))]
        )

    def guess(self, kinds, train, test, classifier=None):
        terms = [[terms_of(self.readings[i], self.tags, kinds) for i in r] for r in (train, test)]
        known, asked = map(Weighting.of(terms[0]).rows, terms)
        if classifier is not None:
            return classifier.fit(known.toarray(), self.labels[train]).predict(asked.toarray())
        targets = self.labels[train, None] == np.arange(len(self.names))
        return Logistic.fit(Inputs(known), targets).scores(Inputs(asked)).argmax(axis=1)

    def score(self, kinds, train=None, classifier=None):
        guesses = self.guess(kinds, self.train if train is None else train, self.test, classifier)
        return measure(self.labels[self.test], guesses)

    def cross_validate(self, kinds):
        labels = self.labels[self.train]
        guesses = np.empty_like(labels)
        for train, held in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
            guesses[held] = self.guess(kinds, train, held)
        return measure(labels, guesses)[-1]


def measure(truth, guesses):
    macro = precision_recall_fscore_support(truth, guesses, average="macro", zero_division=0)
    return [np.mean(truth == guesses), *macro[:3]]


def beside(ours, theirs):
    return [f"{our:.3f} ({their:.3f})" for our, their in zip(ours, theirs, strict=True)]


def repository(run):
    nouns = [noun for reading in run.readings for noun in reading.key_nouns]
    example = next(read_queries(["糖尿病注意什么"], run.parser))
    found = [term.split()[1] for term in terms_of(example, run.tags, ["STs"])]
    shares = {
        "Key nouns that have tags, by occurrence": map(run.tags.of, nouns),
        "Key nouns that have tags, distinct": map(run.tags.of, set(nouns)),
        "Queries with a verb's object": (reading.objects for reading in run.readings),
        "Queries with a target word": (reading.target_words for reading in run.readings),
    }
    rows = [["Words", f"{len(run.tags):,}"], ["Distinct tags", f"{len(run.tags.names):,}"]]
    rows += [[name, f"{np.mean(list(map(bool, each))):.1%}"] for name, each in shares.items()]
    print_table(["Repository", ""], [*rows, [f"Tags of {example.text}", ", ".join(found)]])


def feature_sets(run):
    for number, (name, theirs) in enumerate(paper.TABLE_1.items(), 1):
        kinds = name.split(" + ")
        yield number, name, *beside(run.score(kinds), theirs), f"{run.cross_validate(kinds):.3f}"


def classifiers(run):
    scores = {
        name: [run.score(kinds, classifier=classifier)[-1] for kinds in (["SWs"], CKTS)]
        for name, classifier in CLASSIFIERS.items()
    }
    rows = ([name, *(f"{f1:.3f}" for f1 in both)] for name, both in scores.items())
    print_table(["Figure 2: classifier", "F1, SWs", "F1, CKTS"], rows)


def learning_curve(run):
    sizes = [600, 1200, 1800, 2400, 3000]
    orders = [np.random.default_rng(seed).permutation(run.train) for seed in range(5)]
    scores = np.array([[run.score(CKTS, order[:n]) for order in orders] for n in sizes]).mean(1)
    rows = (
        [size, *(f"{score:.3f}" for score in row), paper.FIGURE_3.get(size, "")]
        for size, row in zip(sizes, scores, strict=True)
    )
    print_table(["Figure 3: examples", *MEASURES, "Paper's F1"], rows)


def main():
    run = Experiment(parser(__doc__).parse_args().data)
    repository(run)
    print_table(["Table 1", "Features", *MEASURES, "F1, cross-validated"], feature_sets(run))
    classifiers(run)
    learning_curve(run)

    truth, guesses = run.labels[run.test], run.guess(CKTS, run.train, run.test)
    by_intent = zip(run.names, *precision_recall_fscore_support(truth, guesses), strict=True)
    rows = ([name, n, *beside(ours, paper.TABLE_2[name])] for name, *ours, n in by_intent)
    print_table(["Table 2: intent", "Test rows", *MEASURES[1:]], rows)
    ours = ["LR + CKTS with open tags", "measured here", f"{measure(truth, guesses)[-1]:.3f}"]
    published = [[name, "as published", f1] for name, f1 in paper.TABLE_3.items()]
    print_table(["Table 3: method", "Figure", "F1"], [*published, ours])


if __name__ == "__main__":
    main()
