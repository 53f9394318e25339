import os
import shutil
import socket
from pathlib import Path

import pytest
from real_clients import Claude, Codex, Gemini


@pytest.fixture(params=[Claude, Codex, Gemini], ids=lambda kind: kind.name)
def client(request, tmp_path):
    """A client in a project that has a few pages, before bellek has run."""
    if "BELLEK_CLIENTS_DIR" not in os.environ or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("start this with tests/clients/run.sh, which cuts the clients off from the network")
    client = request.param(tmp_path)
    shutil.copytree(Path(__file__).parent / "wiki", client.project / ".bellek/wiki")
    yield client
    client.model.close()


@pytest.fixture
def ready(client):
    """The same after `bellek init`, and the review that Codex asks of a person."""
    client.bellek("init")
    client.review_hooks()
    return client
