"""BERTopic with its defaults: on given vectors, or as a whole process that encodes too."""

import json
import sys

import numpy as np
from bertopic import BERTopic

job = json.load(sys.stdin)
results = []
for run in job["runs"]:
    np.random.seed(run["seed"])
    texts = run["texts"]
    if "vectors" in run:
        vectors, model = np.load(run["vectors"]), BERTopic()
        model.umap_model.random_state = run["seed"]
        topics, _ = model.fit_transform(texts, vectors)
        reassigned = topics
        if -1 in topics:
            reassigned = model.reduce_outliers(
                texts, topics, strategy="embeddings", embeddings=vectors
            )
        results.append([np.asarray(each).tolist() for each in (topics, reassigned)])
    else:
        topics, _ = BERTopic(embedding_model=run["encoder"]).fit_transform(texts)
        results.append([np.asarray(topics).tolist()])
print(json.dumps(results))
