"""Writing a checkpoint as an int8 ONNX graph.

Texts are packed end to end, with no padding. Every step but attention sees one token at a time, so
it runs over the whole pack; attention runs over each group of texts that have the same length.
"""

from collections.abc import Callable
from itertools import count, pairwise
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from intentory.arrays import Floats
from intentory.encoder.checkpoint import Checkpoint

_MICROSOFT = "com.microsoft"  # ONNX Runtime's fused operators
_STEP, _ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)
# For each token, its id and its place in its text; for each group, its tokens and their length.
_INPUTS = ("ids", "positions", "sizes", "lengths")


def build_graph(checkpoint: Checkpoint, depth: int) -> onnx.ModelProto:
    """_INPUTS to token vectors of shape (tokens, hidden): an output for each layer, last first."""
    graph = _Transformer(checkpoint)
    layers = [graph.embed()]
    for layer in range(depth):
        layers.append(graph.layer(layers[-1], f"encoder.layer.{layer}."))
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [None]) for name in _INPUTS]
    outputs = list(map(_floats, reversed(layers)))
    body = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(body, opset_imports=opsets, ir_version=9)


class _Transformer:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.config, self.weights = checkpoint.config, checkpoint.weights
        self.is_mpnet = self.config["model_type"] == "mpnet"
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.names = (f"v{number}" for number in count())
        self.lengths = self.op("SplitToSequence", "lengths")
        self.biases = self.each(self.relative_bias, self.lengths) if self.is_mpnet else None

    def op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else next(self.names) for value in inputs]
        for value, name in zip(inputs, names, strict=True):
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, name))
        result = next(self.names)
        self.nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def each(self, step: Callable[..., str], *sequences: str) -> str:
        """`step` for each group: it takes the length, then an item of each other sequence."""
        outer, self.nodes = self.nodes, []
        length, *others = items = [next(self.names) for _ in sequences]
        result = step(*items)
        inputs = [
            helper.make_tensor_value_info(length, TensorProto.INT64, [1]),
            *map(_floats, others),
        ]
        body = helper.make_graph(self.nodes, result, inputs, [_floats(result)])
        self.nodes = outer
        return self.op("SequenceMap", *sequences, body=body)

    def embed(self) -> str:
        table, scales = _quantize(self.weights["embeddings.word_embeddings.weight"], 127)
        tokens = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        tokens = self.op("Mul", tokens, self.op("Gather", scales[:, None], "ids"))
        positions = self.weights["embeddings.position_embeddings.weight"]
        positions = positions[self.checkpoint.first_position :][: self.checkpoint.max_tokens]
        if (types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            positions = positions + types[0]
        used = self.op("Gather", positions, "positions")
        return self.add_and_norm(tokens, used, "embeddings.LayerNorm")

    def relative_bias(self, length: str) -> str:
        """MPNet's attention bias, shape (1, heads, length, length), by bucketed distance."""
        steps = np.arange(self.checkpoint.max_tokens)
        ahead = steps[None, :] - steps[:, None]
        distance = np.abs(ahead)
        far = 8 + (np.log(np.maximum(distance, 1) / 8) / np.log(128 / 8) * 8 + 1e-6).astype(int)
        buckets = np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (ahead > 0)
        ends = self.op("Concat", length, length, axis=0)
        used = self.op("Slice", buckets.astype(np.int32), np.array([0, 0]), ends)
        table = self.weights["encoder.relative_attention_bias.weight"].T[None]
        return self.op("Gather", np.ascontiguousarray(table), used, axis=2)

    def attend(self, length: str, projected: str, *bias: str) -> str:
        """For one group of texts, with their queries, keys and values side by side."""
        width = self.config["hidden_size"]
        shape = self.op("Concat", np.array([-1]), length, np.array([3 * width]), axis=0)
        texts, edges = self.op("Reshape", projected, shape), np.arange(4)[:, None] * width
        attended = self.op(
            "MultiHeadAttention",
            *(self.op("Slice", texts, *span, np.array([2])) for span in pairwise(edges)),
            *(["", "", *bias] if bias else []),
            domain=_MICROSOFT,
            num_heads=self.config["num_attention_heads"],
        )
        return self.op("Reshape", attended, np.array([-1, width]))

    def layer(self, hidden: str, prefix: str) -> str:
        parts = (
            ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"]
            if self.is_mpnet
            else ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"]
        )
        *projections, out, norm = (f"{prefix}attention.{part}" for part in parts)
        groups = self.op("SplitToSequence", self.linear(hidden, *projections), "sizes")
        each = self.each(self.attend, self.lengths, groups, *filter(None, [self.biases]))
        attended = self.op("ConcatFromSequence", each, axis=0)
        hidden = self.add_and_norm(self.linear(attended, out), hidden, norm)
        wide = self.linear(hidden, f"{prefix}intermediate.dense")
        wide = self.op("Gelu", wide, domain=_MICROSOFT)
        narrow = self.linear(wide, f"{prefix}output.dense")
        return self.add_and_norm(narrow, hidden, f"{prefix}output.LayerNorm")

    def linear(self, hidden: str, *names: str) -> str:
        """The named layers' outputs, side by side."""
        weight, bias = (
            np.concatenate([self.weights[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        # x86 without VNNI sums pairs of products in 16 bits, which larger weights would overflow.
        table, scales = _quantize(weight, 64)
        # A scale for each token, since one for the whole pack would tie a text to its neighbours.
        peak = self.op("ReduceMax", self.op("Abs", hidden), axes=[1])
        tokens = self.op("QuantizeLinear", self.op("Div", hidden, peak), _STEP, _ZERO)
        inputs = (tokens, np.ascontiguousarray(table.T), _STEP, scales, _ZERO)
        product = self.op("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def add_and_norm(self, first: str, second: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        total, epsilon = self.op("Add", first, second), self.config.get("layer_norm_eps", 1e-12)
        return self.op("LayerNormalization", total, scale, shift, epsilon=epsilon)


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)


def _quantize(matrix: Floats, limit: int) -> tuple[Any, Floats]:
    """int8 values up to `limit`, and one scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)
