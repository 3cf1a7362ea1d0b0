"""What a person needs to judge clusters: names, terms, examples and a map."""
