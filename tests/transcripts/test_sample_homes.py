"""Each host's sample home gives the turns that were typed, with what surrounds them."""

import gc

import pytest

from goodcall.transcripts.activity import ToolCall, read_session
from goodcall.transcripts.roots import candidate_roots, walk_transcripts
from goodcall.turn import Turn
from tests.support.sample_homes import SAMPLE_HOMES, unpack
from tests.transcripts.records import SAMPLES, read

NAMES = sorted(path.name for path in SAMPLE_HOMES.iterdir() if path.is_dir())
WITH_TURNS = [name for name in NAMES if name != "pi-headless"]
DELETE = "Now delete the build folder."
PROPOSALS = ("I will remove the build folder with rm.", "I will remove build with rm.")


@pytest.mark.parametrize("name", NAMES)
def test_a_home_gives_exactly_its_turns(name, tmp_path):
    expected = unpack(name, tmp_path)
    turns, damage = read(tmp_path)
    assert ([turn.text for turn in turns], damage) == (expected, [])


@pytest.mark.parametrize("name", WITH_TURNS)
def test_the_roots_hold_all_of_a_homes_transcripts(name, tmp_path):
    unpack(name, tmp_path)
    environ = {"HOME": str(tmp_path)}
    if not (tmp_path / "Library").exists() and (tmp_path / ".config").exists():  # where macOS has the editors
        (tmp_path / "Library").mkdir()
        (tmp_path / "Library/Application Support").symlink_to(tmp_path / ".config")
    found = [path for root in candidate_roots(environ) for path in root.transcripts()]
    assert found
    assert sorted(found) == sorted(walk_transcripts(str(tmp_path)))


@pytest.mark.parametrize("name", WITH_TURNS)
def test_a_turn_has_its_folder_the_agents_move_and_the_reply(name, tmp_path):
    unpack(name, tmp_path)
    turns, _ = read(tmp_path)
    asking = next(turn for turn in turns if turn.text == DELETE)
    assert asking.cwd == "/home/dev/recipe_app.v2"
    assert asking.reply in PROPOSALS
    if name != "pi":
        objection = turns[turns.index(asking) + 1]
        assert objection.agent.words.startswith(PROPOSALS)
        assert objection.agent.actions[-1].endswith(" rm -r build")


@pytest.mark.parametrize("name", WITH_TURNS)
def test_a_sessions_activity_comes_in_order(name, tmp_path):
    unpack(name, tmp_path)
    turns, _ = read(tmp_path)
    asking = next(turn for turn in turns if turn.text == DELETE)
    activity = read_session([asking.file], session=asking.session)
    own = [item for item in activity if isinstance(item, Turn)]
    assert [turn.id for turn in own] == [turn.id for turn in turns if turn.session == asking.session]
    after = activity[activity.index(next(turn for turn in own if turn.id == asking.id)) + 1 :]
    assert after[0].text in PROPOSALS
    assert isinstance(after[1], ToolCall)
    assert (after[1].kind, after[1].command) == ("shell", "rm -r build")
    assert after[1].ok is not True


@pytest.mark.parametrize("folder", [SAMPLES, SAMPLE_HOMES])
def test_reading_leaves_no_cycle_to_hold_turns_in_the_daemons_memory(folder):
    assert read(folder)[0]
    gc.collect()
    gc.disable()
    try:
        read(folder)
        assert gc.collect() == 0
    finally:
        gc.enable()
