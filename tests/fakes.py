"""Small stand-ins that many tests share. The queries are model-written."""

import json
import re
import string
import zlib
from itertools import product

import numpy as np
import polars as pl
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

PHRASES = {
    "track_order": ["track my parcel delivery", "where is parcel delivery", "parcel delivery late"],
    "refund": ["refund money back", "want money back refund", "claim refund money"],
    "password": ["reset login password", "forgot login password", "login password locked"],
    "opening_hours": ["store opening hours", "store hours sunday", "opening hours store closing"],
}
ENDINGS = ["", "please", "now", "today", "thanks", "again", "asap", "help", "quickly", "ok"]


def labelled(*intents):
    """text and label: 30 queries for each of the given intents of PHRASES, or for all."""
    rows = [
        (f"{phrase} {ending}".strip(), intent)
        for intent in intents or PHRASES
        for phrase, ending in product(PHRASES[intent], ENDINGS)
    ]
    return pl.DataFrame(rows, ["text", "label"], orient="row")


class FakeEncoder:
    """The sum of a fixed random vector for each word. It keeps the texts that it has seen."""

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return np.array([sum(map(_vector, _tokens(text))) for text in texts])


def _tokens(text):
    return re.findall(r"[a-z0-9]+|\S", text.lower()) or [""]


def _vector(token):
    return np.random.default_rng(zlib.crc32(token.encode())).normal(size=64)


def attention_names(model_type):
    """Of the query, key, value and output layers, and of the one that holds the LayerNorm."""
    if model_type == "mpnet":
        return [*(f"attention.attn.{part}" for part in "qkvo"), "attention"]
    parts = ["self.query", "self.key", "self.value", "output.dense", "output"]
    return [f"attention.{part}" for part in parts]


def write_checkpoint(folder, model_type="bert", pooling="mean_tokens", hidden=32):
    """A one-layer checkpoint with random weights, which knows PHRASES and ASCII letters."""
    text = " ".join([*ENDINGS, *(phrase for each in PHRASES.values() for phrase in each)])
    letters = string.ascii_lowercase + string.digits
    tokens = ["[UNK]", "[CLS]", "[SEP]", *sorted({*text.split(), *letters})]
    tokens += [f"##{letter}" for letter in letters]
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    (folder / "1_Pooling").mkdir(parents=True)
    tokenizer.save(str(folder / "tokenizer.json"))

    normal = np.random.default_rng(0).normal
    weights = {
        "embeddings.word_embeddings.weight": normal(size=(len(tokens), hidden)),
        "embeddings.position_embeddings.weight": normal(0, 0.05, (64, hidden)),
    }
    layer = "encoder.layer.0."
    *attention, norm = attention_names(model_type)
    for name in [*attention, "intermediate.dense", "output.dense"]:
        weights[f"{layer}{name}.weight"] = normal(0, 0.08, (hidden, hidden))
        weights[f"{layer}{name}.bias"] = normal(0, 0.02, hidden)
    for name in ["embeddings", layer + norm, f"{layer}output"]:
        weights[f"{name}.LayerNorm.weight"] = np.ones(hidden)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(hidden)
    if model_type == "mpnet":
        weights["encoder.relative_attention_bias.weight"] = normal(0, 2, (32, 2))
    if "roberta" in model_type:  # as saved with a task's head
        weights["embeddings.token_type_embeddings.weight"] = normal(0, 0.5, (1, hidden))
        weights = {f"roberta.{name}": value for name, value in weights.items()}
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    config = {
        "model_type": model_type,
        "hidden_size": hidden,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 64,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "1_Pooling/config.json").write_text(json.dumps({f"pooling_mode_{pooling}": True}))
    return folder
