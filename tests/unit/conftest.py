import signal

import pytest


@pytest.fixture
def interruptible():
    """Let child processes get Ctrl-C. Under a background job they would inherit it as ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
