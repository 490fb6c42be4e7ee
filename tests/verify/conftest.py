import pytest

from sage_sidh import audit


@pytest.fixture(scope="session")
def report():
    """The whole audit, run once for all the tests that read it."""
    return audit(certificates=True, jobs=1)
