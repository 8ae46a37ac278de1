from tests.screen.conftest import _real_cache, cache_files, real_encoder  # noqa: F401
