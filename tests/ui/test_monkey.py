"""Random keys, clicks and resizes never crash, cut text off or let a control character out."""

import pytest
from monkey import faults, frames


@pytest.mark.parametrize("seed", range(16))
def test_random_events(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for state, canvas in frames(seed, 200):
        assert not faults(state, canvas), str(canvas)
