"""A knowledge graph to a gazetteer and examples."""
