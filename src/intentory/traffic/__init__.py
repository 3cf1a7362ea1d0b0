"""Logs to counts. Each log is kept whole, and a row counts once where the data proves a repeat.

`reading` takes a log in, and `ledger` stores it. For each earlier log, `pair` gathers the evidence
(from `overlap` and `resemblance`), `rules` decides, and `counting` drops the rows.
"""
