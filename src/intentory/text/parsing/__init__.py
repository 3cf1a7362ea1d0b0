"""The dependency parse of a Chinese query, and what ST-UIC reads in it."""
