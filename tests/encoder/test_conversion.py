import json
import math

import numpy as np
import pytest
from fakes import attention_names, labelled, write_checkpoint
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from intentory import IntentoryError
from intentory.arrays import unit_rows
from intentory.encoder import choose_encoder, encode, open_encoder

TEXTS = labelled()["text"].to_list()


def bucket(ahead):
    """MPNet's: exact up to 8 tokens away, then by the logarithm, and apart for each side."""
    distance = abs(ahead)
    far = distance >= 8 and min(8 + int(math.log(distance / 8, 16) * 8), 15)
    return (far or distance) + 16 * (ahead > 0)


def plain_bert(folder, text, model_type="bert"):
    """The token vectors of the tiny checkpoint, in float and in NumPy."""
    stored = load_file(folder / "model.safetensors")
    weights = {name.removeprefix("roberta."): value for name, value in stored.items()}
    ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids
    *projections, out, _ = attention_names(model_type)
    places = np.arange(len(ids))

    def linear(x, name):
        return (
            x @ weights[f"encoder.layer.0.{name}.weight"].T
            + weights[f"encoder.layer.0.{name}.bias"]
        )

    def norm(x):
        return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)

    x = weights["embeddings.word_embeddings.weight"][ids]
    x += weights.get("embeddings.token_type_embeddings.weight", 0)
    # The others count positions from just after the padding token, which is number 1.
    x = norm(
        x + weights["embeddings.position_embeddings.weight"][places + 2 * (model_type != "bert")]
    )
    table = weights.get("encoder.relative_attention_bias.weight", np.zeros((32, 2)))
    biases = table.T[:, [[bucket(key - query) for key in places] for query in places]]
    heads = zip(*(np.hsplit(linear(x, name), 2) for name in projections), biases, strict=True)
    attended = np.hstack([softmax(q @ k.T / 4 + bias, axis=1) @ v for q, k, v, bias in heads])
    x = norm(x + linear(attended, out))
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


@pytest.mark.parametrize("model_type", ["mpnet", "roberta", "xlm-roberta"])
def test_the_graph_computes_each_token_of_the_other_architectures(tmp_path, model_type):
    folder, texts = write_checkpoint(tmp_path, model_type), [TEXTS[0], " ".join(TEXTS[::11])]
    expected = np.vstack([plain_bert(folder, text, model_type) for text in texts])
    _, tokens = open_encoder(folder).encode_tokens(texts, [0])
    np.testing.assert_allclose(tokens.vectors[:, 0], expected, atol=0.05)


def test_a_prompt_is_the_checkpoints_default_or_the_one_given(tmp_path):
    folder = write_checkpoint(tmp_path)
    prompts = {"prompts": {"ask": "help now ", "tell": "ok "}, "default_prompt_name": "ask"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    for ending, prompt in [("", "help now "), ("#tell", "ok "), ("#again ", "again "), ("#", "")]:
        encoder = open_encoder(f"{folder}{ending}")
        expected = plain_bert(folder, prompt + TEXTS[0]).mean(axis=0)
        np.testing.assert_allclose(encoder.encode(TEXTS[:1])[0], expected, atol=0.02)
        assert open_encoder(encoder.name).identity == encoder.identity  # as a workspace reopens it
        ends = encoder.encode_tokens(["refund money"], [0])[1].ends
        assert ends[ends > 0].tolist() == [6, 12]


def test_e5_gets_its_prompt_and_pooling_may_leave_it_out(tmp_path):
    folder = write_checkpoint(tmp_path / "renamed")
    (folder / "README.md").write_text("---\nmodel-index:\n- name: e5-small-v2\n---\n")
    (folder / "1_Pooling/config.json").write_text(json.dumps({"include_prompt": False}))
    tokens = plain_bert(folder, "query: refund money")
    np.testing.assert_allclose(
        open_encoder(folder).encode(["refund money"])[0], tokens[-3:].mean(axis=0), atol=0.02
    )


@pytest.mark.parametrize(
    ("unsupported", "name"),
    [({"model_type": "t5"}, "`t5`"), ({"pooling": "lasttoken"}, "`lasttoken`")],
)
def test_refuses_by_name_what_it_cannot_convert(tmp_path, unsupported, name):
    with pytest.raises(IntentoryError, match=name):
        open_encoder(write_checkpoint(tmp_path, **unsupported))


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_was_cut_short_gets_a_message(tmp_path, file):
    folder = write_checkpoint(tmp_path)
    (folder / file).write_bytes((folder / file).read_bytes()[:20])
    with pytest.raises(IntentoryError, match=r"not valid JSON|not load"):
        open_encoder(folder)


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


def test_a_prompt_is_never_taken_from_a_name_alone(tmp_path):
    folder = write_checkpoint(tmp_path / "e5-small-v2")
    with pytest.raises(IntentoryError, match="named like e5"):
        open_encoder(folder)
    with pytest.raises(IntentoryError, match="no prompt named `querry`"):
        open_encoder(f"{folder}#querry")


def test_length_dimensions_and_pooling_are_found_where_the_checkpoint_keeps_them(tmp_path):
    folder = write_checkpoint(tmp_path, pooling="max_tokens")
    (folder / "1_Pooling").rename(folder / "pool")
    (folder / "sentence_bert_config.json").unlink(missing_ok=True)
    for name, content in {
        "modules": [{"type": "models.Pooling", "path": "pool"}],
        "tokenizer_config": {"model_max_length": 4},
        "config_sentence_transformers": {"truncate_dim": 8},
    }.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    expected = plain_bert(folder, "refund money").max(axis=0)[:8]
    found = open_encoder(folder).encode(["refund money now help"])[0]
    np.testing.assert_allclose(found, expected, atol=0.05)
    (folder / "pool/config.json").unlink()
    with pytest.raises(IntentoryError, match="no pool/config"):
        open_encoder(folder)


def test_unexpected_weights_are_named(tmp_path):
    file = write_checkpoint(tmp_path) / "model.safetensors"
    save_file({f"model.{name}": each for name, each in load_file(file).items()}, file)
    with pytest.raises(IntentoryError, match=r"lacks the weight or setting `embeddings\."):
        open_encoder(tmp_path)
