"""An LLM as the reviewer or the judge. Only `chat.py` sends anything."""
