"""scikit-activeml with logistic regression: its answers for the test rows after some rounds."""

import json
import sys

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import RandomSampling, UncertaintySampling
from sklearn.linear_model import LogisticRegression

job = json.load(sys.stdin)
arrays = np.load(job["arrays"])
log, truth, test = arrays["log"], arrays["truth"], arrays["test"]
seed, size = job["seed"], job["round"]
classifier = SklearnClassifier(
    LogisticRegression(C=100, max_iter=300), classes=np.unique(truth), random_state=seed
)
random = RandomSampling(random_state=seed)
strategy = {
    "random": None,
    "margin": UncertaintySampling("margin_sampling", random_state=seed),
}[job["strategy"]]

labels, guesses = np.full(len(log), np.nan), {}
for count in range(size, max(job["at"]) + 1, size):
    if strategy and count > size:
        asked = strategy.query(log, labels, classifier, fit_clf=False, batch_size=size)
    else:
        asked = random.query(log, labels, batch_size=size)
    labels[asked] = truth[asked]
    if strategy or count in job["at"]:
        classifier.fit(log, labels)
    if count in job["at"]:
        guesses[count] = classifier.predict(test).astype(int).tolist()
print(json.dumps(guesses))
