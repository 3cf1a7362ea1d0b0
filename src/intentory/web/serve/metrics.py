"""What the server counts, for Prometheus. No label holds anything that a client sent."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = self._counter("requests", "Requests answered.", "route", "status")
        self.predictions = self._counter("predictions", "Texts given each intent.", "intent")
        self.swaps = self._counter("model_swaps", "New models seen.", "result")
        self.unsaved = self._counter("rejected_unsaved", "Rejected texts that were not written.")
        self.seconds = Histogram(
            "intentory_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        for result in ("done", "failed"):
            self.swaps.labels(result)  # at zero from the start, so that an alert sees the rise

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"intentory_{name}", meaning, labels, registry=self.registry)
