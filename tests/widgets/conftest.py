import gc

import pytest

from polyplay.app.site import cache


@pytest.fixture(autouse=True, scope="module")
def collect_seldom():
    """As every process that builds frames does."""
    usual = gc.get_threshold()
    cache.collect_seldom()
    yield
    gc.set_threshold(*usual)
