"""What a user keeps between runs (queries, clusters, decisions), and the verbs of the loop."""
