from contextlib import closing

import pytest

from goodcall.style.mining.meaning import MeaningReader
from tests.screen.conftest import _real_cache, cache_files, real_encoder  # noqa: F401
from tests.style.mining.said import BY_WORDS


@pytest.fixture(scope="session")
def _warm_encoder(real_encoder):  # noqa: F811
    """Shared, since encoding the catalogue is nearly all the cost of a small audit."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_CACHE", str(real_encoder.parents[2]))
        reader = MeaningReader(use_encoder=True)
    with closing(reader):
        yield reader


@pytest.fixture
def by_encoder(_warm_encoder):
    yield _warm_encoder
    assert _warm_encoder.mode == "encoder"


@pytest.fixture(params=["lexical", "encoder"])
def reader(request):
    return request.getfixturevalue("by_encoder") if request.param == "encoder" else BY_WORDS
