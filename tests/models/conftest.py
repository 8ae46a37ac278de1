import pytest

from tests.models.answers import says
from tests.support.mock_model import MockModel


@pytest.fixture
def model(running):
    """The running daemon's model, which gives good answers until told otherwise."""
    with MockModel(says()).serve(running) as model:
        yield model
