"""Examples to a model that predicts intents. Start at `training/fit.py` and `model.py`."""
