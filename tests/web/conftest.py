import os

import pytest


@pytest.fixture(autouse=True)
def unsynced(monkeypatch):
    """These tests save thousands of times, and none of them cuts the power."""
    monkeypatch.setattr(os, "fsync", lambda _: None)
