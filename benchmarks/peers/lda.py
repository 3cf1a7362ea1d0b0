"""tomotopy's LDA with two workers: seconds for the sweeps."""

import json
import sys
import time

import tomotopy

job = json.load(sys.stdin)
model = tomotopy.LDAModel(k=job["topics"], seed=0)
for document in job["documents"]:
    model.add_doc(document)
model.train(5, workers=2)
start = time.perf_counter()
model.train(job["sweeps"], workers=2)
print(time.perf_counter() - start)
