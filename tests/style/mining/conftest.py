import pytest

from tests.screen.conftest import _real_cache, cache_files, real_encoder  # noqa: F401


@pytest.fixture(params=[False, True], ids=["lexical", "encoder"])
def use_encoder(request):
    if request.param:
        request.getfixturevalue("real_encoder")
    return request.param
