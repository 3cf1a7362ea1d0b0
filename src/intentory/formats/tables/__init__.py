"""Any table that a user has, whatever it holds. `opening` picks a reader, which gives a Table."""
