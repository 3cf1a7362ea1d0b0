"""How much each query is asked: logs added up, stored by source and day, and counted once."""
