"""Writing a checkpoint as an int8 ONNX graph for unpadded texts of one length."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from intentory.arrays import Floats
from intentory.encoder.checkpoint import Checkpoint

_MICROSOFT = "com.microsoft"  # ONNX Runtime's fused operators
_STEP, _ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)


def build_graph(checkpoint: Checkpoint) -> onnx.ModelProto:
    """Token ids of shape (texts, length) to token vectors of shape (texts, length, hidden)."""
    graph = _Transformer(checkpoint)
    hidden = graph.embed()
    bias = graph.relative_bias() if graph.is_mpnet else ""
    for layer in range(checkpoint.config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}.", bias)
    body = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "length"])],
        [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(body, opset_imports=opsets, ir_version=9)


class _Transformer:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.config, self.weights = (
            checkpoint,
            checkpoint.config,
            checkpoint.weights,
        )
        self.is_mpnet = self.config["model_type"] == "mpnet"
        self.epsilon = self.config.get("layer_norm_eps", 1e-12)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.length = self.op("Shape", "ids", start=1)

    def op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        result = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def embed(self) -> str:
        table, scales = _quantize(self.weights["embeddings.word_embeddings.weight"], 127)
        tokens = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        tokens = self.op("Mul", tokens, self.op("Gather", scales[:, None], "ids"))
        positions = self.weights["embeddings.position_embeddings.weight"]
        positions = positions[self.checkpoint.first_position :][: self.checkpoint.max_tokens]
        if (types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            positions = positions + types[0]
        used = self.op("Slice", positions[None], np.array([0]), self.length, np.array([1]))
        return self.add_and_norm(tokens, used, "embeddings.LayerNorm")

    def relative_bias(self) -> str:
        """MPNet's attention bias, shape (1, heads, length, length), by bucketed distance."""
        steps = np.arange(self.checkpoint.max_tokens)
        ahead = steps[None, :] - steps[:, None]
        distance = np.abs(ahead)
        far = 8 + (np.log(np.maximum(distance, 1) / 8) / np.log(128 / 8) * 8 + 1e-6).astype(int)
        buckets = np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (ahead > 0)
        ends = self.op("Concat", self.length, self.length, axis=0)
        used = self.op("Slice", buckets.astype(np.int32), np.array([0, 0]), ends)
        table = self.weights["encoder.relative_attention_bias.weight"].T[None]
        return self.op("Gather", np.ascontiguousarray(table), used, axis=2)

    def layer(self, hidden: str, prefix: str, bias: str) -> str:
        parts = (
            ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"]
            if self.is_mpnet
            else ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"]
        )
        *projections, out, norm = (f"{prefix}attention.{part}" for part in parts)
        tokens = self.quantize(hidden)
        attended = self.op(
            "MultiHeadAttention",
            *(self.linear(tokens, name) for name in projections),
            *(["", "", bias] if bias else []),
            domain=_MICROSOFT,
            num_heads=self.config["num_attention_heads"],
        )
        hidden = self.add_and_norm(self.linear(self.quantize(attended), out), hidden, norm)
        wide = self.linear(self.quantize(hidden), f"{prefix}intermediate.dense")
        wide = self.op("Gelu", wide, domain=_MICROSOFT)
        narrow = self.linear(self.quantize(wide), f"{prefix}output.dense")
        return self.add_and_norm(narrow, hidden, f"{prefix}output.LayerNorm")

    def quantize(self, hidden: str) -> tuple[str, str]:
        """Bytes and a scale for each token. One scale for all would tie a text to its batch."""
        peak = self.op("ReduceMax", self.op("Abs", hidden), axes=[2])
        scaled = self.op("Div", hidden, peak)
        return self.op("QuantizeLinear", scaled, _STEP, _ZERO), peak

    def linear(self, tokens: tuple[str, str], name: str) -> str:
        # x86 without VNNI sums pairs of products in 16 bits, which larger weights would overflow.
        table, scales = _quantize(self.weights[f"{name}.weight"], 64)
        inputs = (tokens[0], np.ascontiguousarray(table.T), _STEP, scales, _ZERO)
        product = self.op("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT)
        return self.op("Add", self.op("Mul", product, tokens[1]), self.weights[f"{name}.bias"])

    def add_and_norm(self, first: str, second: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        total = self.op("Add", first, second)
        return self.op("LayerNormalization", total, scale, shift, epsilon=self.epsilon)


def _quantize(matrix: Floats, limit: int) -> tuple[Any, Floats]:
    """int8 values up to `limit`, and one scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)
