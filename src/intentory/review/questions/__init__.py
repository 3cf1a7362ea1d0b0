"""Active learning: which queries to ask a person about, and what the answers say of the rest."""

from intentory.review.questions.asking import ROUND, questions
from intentory.review.questions.estimate import Estimate, estimate

__all__ = ["ROUND", "Estimate", "estimate", "questions"]
