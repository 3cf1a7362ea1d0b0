"""What a person does with a workspace: decisions, search, and the examples that result."""
