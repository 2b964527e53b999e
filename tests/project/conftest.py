import pytest
from checkout import needed_libraries

SANITIZERS = {"libasan": "address", "libubsan": "undefined", "libtsan": "thread"}


@pytest.fixture(scope="session")
def library(prefix):
    return prefix / "lib/libmpi_abi.so.1"


@pytest.fixture(scope="session")
def sanitizers(library):
    """The flag of each sanitizer that the library was built with, by its run-time library."""
    return {
        needed: f"-fsanitize={SANITIZERS[stem]}"
        for needed in needed_libraries(library)
        if (stem := needed.split(".")[0]) in SANITIZERS
    }
