"""Secrets are found by their shape: a secret's name near a value, or a value that can be nothing else."""

import json
import random
import re
import string
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from goodcall.privacy.redaction import REDACTION, redact
from tests.privacy.secret_forms import FORMS, ORDINARY, lines

ALPHANUMERIC = string.ascii_letters + string.digits
DRAW = random.Random(7)


def drawn(alphabet, length, draw=DRAW):
    return "".join(draw.choices(alphabet, k=length))


WORDS = ["swordfish", "sunshine"]
PASSWORDS = ["hunter22", "Summer2024!", "Tr0ub4dor9x", "Xk9#mP2$vL8q", "blue-tiger-42", "s3cr3tpw", "Winter2025"]
KEYS = [
    drawn(ALPHANUMERIC, 32),
    drawn("0123456789abcdef", 32),
    drawn(string.ascii_lowercase + string.digits, 24),
    f"{drawn(ALPHANUMERIC, 20)}/{drawn(ALPHANUMERIC, 11)}+{drawn(ALPHANUMERIC, 10)}=",
    str(uuid.UUID(int=DRAW.getrandbits(128))),
]
VALUES = {"W": WORDS + PASSWORDS, "P": PASSWORDS, "K": KEYS}


@pytest.mark.parametrize("form", lines(FORMS))
def test_a_secret_goes_whole_and_the_words_around_it_stay(form):
    before, slot, after = re.split("[«»]", form)
    for secret in VALUES.get(slot, [slot]):
        redacted = redact(f"see this\n{before}{secret}{after}\nand go on")
        left = REDACTION.sub(" ", redacted)
        assert not any(secret[at : at + 4] in left and secret[at : at + 4] not in form for at in range(len(secret) - 3))
        assert secret not in left
        assert redacted.startswith("see this\n")
        assert redacted.endswith("\nand go on")
        assert redact(redacted) == redacted


@pytest.mark.parametrize("text", lines(ORDINARY))
def test_talk_about_secrets_is_unchanged(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("lead", "length", "alphabet"),
    [
        ("SECRET_KEY=", 50, string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"),
        ("DB_PASSWORD=", 20, ALPHANUMERIC + "!@#$%^&*()-_=+[]{}<>.,;:?"),
        ("password: ", 16, ALPHANUMERIC + "!@#$%^&*"),
    ],
)
def test_a_generated_secret_goes_whichever_signs_it_draws(lead, length, alphabet):
    draw = random.Random(1)
    secrets = [drawn(alphabet, length, draw) for _ in range(500)]
    assert [secret for secret in secrets if secret[-length // 2 :] in redact(lead + secret)] == []


@pytest.mark.parametrize("alphabet", [ALPHANUMERIC, ALPHANUMERIC + "+/", ALPHANUMERIC + "-_"])
def test_a_long_random_string_needs_no_name(alphabet):
    draw = random.Random(2)
    keys = [drawn(alphabet, 32, draw) for _ in range(500)]
    assert sum(key[8:16] in redact(f"try {key} instead") for key in keys) <= 10


def test_the_measuring_command_counts_a_partly_kept_secret_as_missed(tmp_path):
    forms = [
        {"text": "DB_PW=hunter22", "secret": "hunter22"},
        {"text": "DB_PW=hunter22 and then some", "secret": "hunter22 and then some"},
        {"text": "nothing to hide"},
    ]
    (tmp_path / "forms.jsonl").write_text("\n".join(map(json.dumps, forms)))
    command = [sys.executable, "-m", "training.redaction", "--forms", tmp_path / "forms.jsonl"]

    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)

    expected = {"secrets": 2, "redacted": 1, "share_redacted": 0.5, "ordinary": 1, "ordinary_changed": 0}
    assert json.loads(done.stdout) == expected


def test_a_secret_at_the_end_of_a_chain_of_names_is_found():
    assert "hX9tq2Lw77" not in redact("token=" * 50 + "password=hX9tq2Lw77")
