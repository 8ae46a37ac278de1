"""SIGKILL at random moments, while several sessions are typed into."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from tests.faults.checks import assert_all_captured, assert_stores_sound, ids_in


def kill_at_random(home, typists, kills):
    """Each step of each of `typists` types one good call. All of them must be captured, once."""
    chance, said = random.Random(kills), 0

    def type_after(typist, delays):
        for delay in delays:
            time.sleep(delay)
            next(typist)
        return len(delays)

    with ThreadPoolExecutor(len(typists)) as pool:
        for _ in range(kills):
            before = _sidecar_size(home)
            is_behind = said - len(ids_in(home.sidecar)) >= 12  # then nobody types, or the backlog grows without end
            delays = [[chance.random() * 0.15 for _ in range(0 if is_behind else 2)] for _ in typists]
            typing = pool.map(type_after, typists, delays)
            home.start()
            if chance.random() < 0.75:  # mostly while captures are being written, sometimes during start-up work
                _wait_for_a_capture(home, before)
            time.sleep(chance.random() ** 2 * 0.1)
            home.kill()
            assert_stores_sound(home)
            said += sum(typing)
    home.start()
    assert_all_captured(home, said)


def _sidecar_size(home):
    return home.sidecar.stat().st_size if home.sidecar.exists() else 0


def _wait_for_a_capture(home, size_before):
    """It looks far more often than `wait_for`, or the writing would be over by the time it saw the first line."""
    deadline = time.monotonic() + 30
    while _sidecar_size(home) <= size_before:
        assert time.monotonic() < deadline, "timed out waiting for a capture"
        time.sleep(0.002)
