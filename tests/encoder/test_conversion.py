import numpy as np
import pytest
from fakes import labelled, write_checkpoint
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from intentory import IntentoryError
from intentory.arrays import unit_rows
from intentory.encoder import choose_encoder, encode, open_encoder

TEXTS = labelled()["text"].to_list()


def plain_bert(folder, text):
    """The token vectors of the tiny checkpoint, in float and in NumPy."""
    weights = load_file(folder / "model.safetensors")
    ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids

    def linear(x, name):
        return (
            x @ weights[f"encoder.layer.0.{name}.weight"].T
            + weights[f"encoder.layer.0.{name}.bias"]
        )

    def norm(x):
        return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)

    x = weights["embeddings.word_embeddings.weight"][ids]
    x = norm(x + weights["embeddings.position_embeddings.weight"][: len(ids)])
    heads = [np.hsplit(linear(x, f"attention.self.{n}"), 2) for n in ("query", "key", "value")]
    attended = np.hstack([softmax(q @ k.T / 4, axis=1) @ v for q, k, v in zip(*heads, strict=True)])
    x = norm(x + linear(attended, "attention.output.dense"))
    wide = linear(x, "intermediate.dense")
    return norm(x + linear(wide * (1 + erf(wide / 2**0.5)) / 2, "output.dense"))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ("mean_tokens", lambda x: x.mean(axis=0)),
        ("max_tokens", lambda x: x.max(axis=0)),
        ("cls_token", lambda x: x[0]),
    ],
)
def test_the_graph_computes_the_checkpoint_with_its_pooling(tmp_path, pooling, pool):
    folder = write_checkpoint(tmp_path, pooling=pooling)
    expected = unit_rows(np.array([pool(plain_bert(folder, text)) for text in TEXTS[:12]]))
    assert (encode(open_encoder(folder), TEXTS[:12]) * expected).sum(axis=1).min() > 0.9995


@pytest.mark.parametrize(
    ("unsupported", "name"),
    [({"model_type": "t5"}, "`t5`"), ({"pooling": "lasttoken"}, "`lasttoken`")],
)
def test_refuses_by_name_what_it_cannot_convert(tmp_path, unsupported, name):
    with pytest.raises(IntentoryError, match=name):
        open_encoder(write_checkpoint(tmp_path, **unsupported))


def test_empty_and_overlong_texts_get_vectors(tiny_encoder):
    vectors = encode(open_encoder(tiny_encoder), ["", "refund " * 5_000])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)


def test_refuses_an_encoder_that_cannot_read_the_texts(tiny_encoder):
    with pytest.raises(IntentoryError, match=r"cannot read.*--encoder multilingual"):
        choose_encoder(tiny_encoder, [*TEXTS[:20], "帮我查一下天气", "我要退款"])


def test_an_object_must_give_a_row_for_each_text():
    class Short:
        def encode(self, texts):
            return [[1.0, 2.0]]

    with pytest.raises(IntentoryError, match="one row"):
        encode(Short(), ["a", "b"])
