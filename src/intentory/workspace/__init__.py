"""What is kept between runs: one table of queries, and the journal of decisions about them.

A `run` counts the logs into a `table`, follows a `plan` to fit a sample, labels the other rows and
stores a `snapshot`. The `journal` adds up to `decisions`, and a `state` lays those over the table.
"""
