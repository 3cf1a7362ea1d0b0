"""The verbs of the loop, each a short sequence of calls to the layers below."""
