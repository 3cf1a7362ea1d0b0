"""Every tuned constant of `joint`. docs/benchmarks/discovery.md has the ablation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    # The projection onto frames, in a log that crosses intents with subjects
    frame_terms: int = 1_000
    frame_ridge: float = 5.0
    frame_shrinkage: float = 2.0  # of the subjects' covariance toward a sphere
    frame_dimensions: int = 64
    frame_power: float = 0.4  # a direction weighs its gain to this power
    cue_share: float = 0.5  # clusters merge if this much of each has the same cue


CONFIG = Config()
