"""Find the intents in a query log, name them, and leave with a classifier."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from intentory.classifier.estimator import IntentClassifier as IntentClassifier
    from intentory.classifier.model import Model as Model
    from intentory.classifier.model import load as load
    from intentory.classifier.prediction import Prediction as Prediction
    from intentory.classifier.prediction import Request as Request
    from intentory.commands.compare import compare as compare
    from intentory.commands.discover import discover as discover
    from intentory.commands.evaluate import evaluate as evaluate
    from intentory.commands.export import export as export
    from intentory.commands.logs import remove_log as remove_log
    from intentory.commands.predict import predict_files as predict_files
    from intentory.commands.review import review_with_llm as review_with_llm
    from intentory.commands.train import train as train
    from intentory.commands.workspace import Workspace as Workspace
    from intentory.discovery.cim.estimator import ClickIntentModel as ClickIntentModel
    from intentory.errors import IntentoryError as IntentoryError
    from intentory.evaluation.result import Evaluation as Evaluation
    from intentory.formats.options import ReadOptions as ReadOptions
    from intentory.knowledge.bootstrap import bootstrap as bootstrap
    from intentory.knowledge.tags import build_tags as build_tags
    from intentory.reports.comparison import Comparison as Comparison

# Each name is imported on first use, so that the command starts at once.
_HOMES = {
    "ClickIntentModel": "discovery.cim.estimator",
    "Comparison": "reports.comparison",
    "Evaluation": "evaluation.result",
    "IntentClassifier": "classifier.estimator",
    "IntentoryError": "errors",
    "Model": "classifier.model",
    "Prediction": "classifier.prediction",
    "ReadOptions": "formats.options",
    "Request": "classifier.prediction",
    "Workspace": "commands.workspace",
    "bootstrap": "knowledge.bootstrap",
    "build_tags": "knowledge.tags",
    "compare": "commands.compare",
    "discover": "commands.discover",
    "evaluate": "commands.evaluate",
    "export": "commands.export",
    "load": "classifier.model",
    "predict_files": "commands.predict",
    "remove_log": "commands.logs",
    "review_with_llm": "commands.review",
    "train": "commands.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'intentory' has no attribute {name!r}")
    return getattr(import_module(f"intentory.{_HOMES[name]}"), name)
