"""Strings to sentence vectors."""

from intentory.encoder.choice import choose_encoder, open_encoder
from intentory.encoder.protocol import Encoder, encode
from intentory.encoder.runtime import OnnxEncoder

__all__ = ["Encoder", "OnnxEncoder", "choose_encoder", "encode", "open_encoder"]
