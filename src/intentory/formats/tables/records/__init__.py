"""Nested records to rows. `reshaping` decides how: by a product's paths, the user's, or neither."""
