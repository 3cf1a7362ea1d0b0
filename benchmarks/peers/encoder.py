"""sentence-transformers with its defaults: seconds for the texts, and the vectors in a file."""

import json
import sys
import time

import numpy as np
from sentence_transformers import SentenceTransformer

job = json.load(sys.stdin)
model = SentenceTransformer(f"sentence-transformers/{job['model']}", revision=job["revision"])
model.encode(job["texts"][:32])
seconds = []
for _ in range(job.get("repeats", 1)):
    start = time.perf_counter()
    vectors = model.encode(job["texts"])
    seconds.append(time.perf_counter() - start)
if "file" in job:
    np.save(job["file"], vectors)
print(min(seconds))
