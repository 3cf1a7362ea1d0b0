"""Active learning: which queries to ask a person about, and what the answers say of the rest."""

from intentory.review.questions.asking import questions
from intentory.review.questions.estimate import Estimate, estimate

__all__ = ["Estimate", "estimate", "questions"]
