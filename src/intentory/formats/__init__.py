"""Files to three table shapes (log, examples, triples) and back."""
