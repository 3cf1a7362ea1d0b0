"""The usual hand-made server: FastAPI, sentence-transformers and logistic regression.

Takes a job as JSON on standard input, prints its address, and serves until it is ended.
"""

import json
import socket
import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression

job = json.load(sys.stdin)
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
classifier = LogisticRegression(C=20, max_iter=200).fit(encoder.encode(job["texts"]), job["labels"])
app = FastAPI()


class Question(BaseModel):
    text: str


def in_threads(question: Question):
    chances = classifier.predict_proba(encoder.encode([question.text]))[0]
    return {"intent": str(classifier.classes_[chances.argmax()]), "confidence": float(max(chances))}


async def in_turn(question: Question):
    return in_threads(question)


# Both ways are common, and either may be the quicker on a given machine.
app.post("/def")(in_threads)
app.post("/async")(in_turn)
listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
