"""A method is a choice of features and a learner."""

from dataclasses import dataclass

from intentory.classifier.features import Analyzer, lexical_terms
from intentory.classifier.learners import Learner
from intentory.classifier.learners.kernel_ridge import KernelRidge
from intentory.errors import IntentoryError


@dataclass(frozen=True)
class Method:
    analyzer: Analyzer
    learner: type[Learner]
    uses_vectors: bool = False


METHODS = {
    "hybrid": Method(lexical_terms, KernelRidge, uses_vectors=True),
    "fast": Method(lexical_terms, KernelRidge),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise IntentoryError(f"There is no method `{name}`. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
