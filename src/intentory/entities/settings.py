"""How the tagger is trained. Few examples want more noise, and more reliance on the encoder."""

from dataclasses import astuple, dataclass

_MANY_EXAMPLES = 10_000


@dataclass(frozen=True)
class Settings:
    dropout: float
    embedding_rate: float  # AdaGrad's, which touches only the rows that a batch has
    vector_scale: float  # the deviation of each dimension, as the network first sees it
    misled: float  # the share of texts that are told another's intent, to learn to overrule it


_FEW, _MANY = Settings(0.2, 0.03, 0.8, 0.0), Settings(0.1, 0.06, 0.5, 0.1)


def settings_for(examples: int) -> Settings:
    share = min(examples / _MANY_EXAMPLES, 1)
    ends = zip(astuple(_FEW), astuple(_MANY), strict=True)
    return Settings(*(few + share * (many - few) for few, many in ends))
