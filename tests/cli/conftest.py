import pytest


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(folder):
    """Every test of the command runs in the folder that holds the examples."""
