import pytest

from goodcall.capture.screen.screen import Screen
from goodcall.models.encoder_files import SHA256, encoder_folder, encoder_present

FETCHED = encoder_folder() if encoder_present() else None  # looked up before tests move HOME


@pytest.fixture(autouse=True)
def _real_cache(monkeypatch):
    if FETCHED:
        monkeypatch.setenv("HF_HUB_CACHE", str(FETCHED.parents[2]))


@pytest.fixture(scope="session")
def real_encoder():
    """The folder of the fetched encoder."""
    if not FETCHED:
        pytest.skip("the sentence encoder has not been fetched")
    return FETCHED


@pytest.fixture
def with_encoder(home, real_encoder):
    """A home that is set up and has the encoder, as a user's has. Its daemon is not yet running."""
    home.env["HF_HUB_CACHE"] = str(real_encoder.parents[2])
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    return home


@pytest.fixture(scope="module", params=["lexical", "encoder"])
def _warm_screen(request):
    if request.param == "encoder":
        request.getfixturevalue("real_encoder")
    with Screen(use_encoder=request.param == "encoder") as screen:
        yield screen, request.param


@pytest.fixture
def screen(_warm_screen):
    screen, mode = _warm_screen
    yield screen
    assert screen.mode == mode


@pytest.fixture
def cache_files(tmp_path, monkeypatch):
    """Where the encoder's files belong, in an empty cache of the test's own."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    paths = {name: encoder_folder() / name for name in SHA256}
    for path in paths.values():
        path.parent.mkdir(parents=True, exist_ok=True)
    return paths
