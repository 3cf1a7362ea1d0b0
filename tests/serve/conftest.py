import threading
from contextlib import ExitStack

import pytest
import uvicorn

from intentory.web.listening import listen
from intentory.web.serve import connections
from intentory.web.serve.app import create_app
from intentory.web.serve.service import Service


@pytest.fixture
def serve(tmp_path):
    """Serve a model from a thread, and give the port."""

    def start(model, token=None):
        model.save(tmp_path / "served")
        config = uvicorn.Config(
            create_app(Service(tmp_path / "served"), token),
            http=connections.BoundedConnection,
            limit_concurrency=connections.CONNECTIONS,
            log_level="error",
        )
        server, listener = uvicorn.Server(config), stack.enter_context(listen("127.0.0.1", 0))
        thread = threading.Thread(target=server.run, args=([listener],))
        port = listener.getsockname()[1]
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        return port

    with ExitStack() as stack:
        yield start
