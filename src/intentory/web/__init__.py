"""The review page and the prediction server: HTTP, and no logic of their own."""
