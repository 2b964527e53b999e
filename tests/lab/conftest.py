import pytest
from labwork import Lab


@pytest.fixture
def lab(prefix, tmp_path):
    return Lab(prefix, tmp_path)
