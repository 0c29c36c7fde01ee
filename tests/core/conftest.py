from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from polyplay.datasets import people


@pytest.fixture(scope="session")
def folk():
    """The 22 people: all of them, the fitted 15 and the held-back 7."""
    data = people()
    x, y, held = data.x.values, data.y.values, data.held
    both = np.column_stack([column.values for column in data.inputs])
    return SimpleNamespace(
        x=x, y=y, both=both, held=held, fitted=(x[~held], y[~held]), back=(x[held], y[held])
    )


@pytest.fixture(scope="session")
def read_reference(reference):
    return lambda name: pd.read_csv(reference / name)


@pytest.fixture
def random():
    return np.random.default_rng(2027)


@pytest.fixture(
    params=[(0.01, 0), (1 / 2.54, 0), (1e-9, 0), (1e12, 0), (1, 1850), (86_400, 1.7e9), (0.01, -1.75)],
    ids=["metres", "inches", "tiny", "huge", "years", "timestamps", "centred"],
)
def convert(request):
    """A change of unit and offset."""
    unit, offset = request.param
    return lambda values: np.asarray(values) * unit + offset
