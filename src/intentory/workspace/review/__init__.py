"""What a person does with clusters: the operations, and the state that they lead to."""
