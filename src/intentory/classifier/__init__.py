"""Examples to a model that predicts intents. Start at `training.py` and `model.py`."""
