"""Logs to counts. Each log is kept whole, and a row counts once where the data proves a repeat.

`reading` takes a log in, `overlap` and `repeats` measure what two logs share, `rules` says what
that means, `counting` acts on it, `ledger` stores the result, and `totals` adds it up.
"""
