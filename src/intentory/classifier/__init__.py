"""Features, learners, the decision rule, metrics and the saved model."""
