from contextlib import ExitStack

import pytest

from chatwarden.memory import open_memory, temporary_memory
from tests.api.server import serving


@pytest.fixture(scope="module")
def api(warden, tmp_path_factory):
    """The tests of a file share it, so each keeps to a community of its own."""
    store = tmp_path_factory.mktemp("api") / "store.db"
    with open_memory(store) as memory, serving(memory, warden) as running:
        yield running


@pytest.fixture
def community(request):
    return request.node.name[:200]


@pytest.fixture
def start_api():
    with ExitStack() as stack:

        def start(warden, memory=None):
            memory = stack.enter_context(memory or temporary_memory())
            return stack.enter_context(serving(memory, warden))

        yield start
