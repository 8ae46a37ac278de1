"""Fake keys are put together at run time, so that secret scanners find nothing in this file."""

import random
import string
import time
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodcall.privacy.redaction import REDACTION, find_formats, is_entangled, redact, redact_turn
from goodcall.privacy.secret_patterns import PATTERNS
from goodcall.turn import AgentMove, Turn


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def hexes(length):
    return noise(length, "0123456789abcdef")


def fence(edge, label="RSA PRIVATE"):
    return f"-----{edge} {label} KEY-----"


AWS_ID = "AKIA" + noise(16, string.ascii_uppercase + "234567")
GITHUB = "ghp_" + noise(36)
KEY_BODY = f"{noise(64)}\n{noise(64)[::-1]}\n{noise(10)}=="

# name: (sample with the secret between « and », or all secret; near miss)
CASES = {
    "pem": (f"{fence('BEGIN')}\n{KEY_BODY}\n{fence('END')}", f"it starts with {fence('BEGIN')} as usual"),
    "pem-tail": (
        f"{KEY_BODY}\n{fence('END')}",
        f"not a private key:\n{fence('BEGIN', 'PUBLIC')}\n{KEY_BODY}\n{fence('END', 'PUBLIC')}",
    ),
    "anthropic": (f"sk-ant-api03-{noise(60)}_{noise(30)}-AA", "sk-ant-api03-your-key-goes-here"),
    "openai-project": (f"sk-proj-{noise(50)}_{noise(70)}", "sk-proj-keys-are-longer-than-this"),
    "openrouter": ("sk-or-v1-" + hexes(64), "sk-or-v1-" + "x" * 30),
    "openai-style": ("sk-" + noise(48), "sk-learn-compatible-estimator-classes"),
    "elevenlabs-style": ("sk_" + hexes(48), "task_" + hexes(48)),
    "groq": ("gsk_" + noise(52), "gsk_render_node_get_bounds_and_more_words"),
    "xai": ("xai-" + noise(80), "xai-explainability-toolkit-for-models"),
    "perplexity": ("pplx-" + noise(48), "pplx-70b-online-model-documentation"),
    "replicate": ("r8_" + noise(37), "r8_register_is_clobbered_by_this_call"),
    "ai-services": ("nvapi-" + noise(64), "nvapi-wrapper-for-the-graphics-driver-stack"),
    "hugging-face": ("hf_" + noise(34, string.ascii_letters), "hf_hub_download_with_a_progress_bar"),
    "github": (GITHUB, "ghp_" + "x" * 36),
    "github-fine-grained": (f"github_pat_{noise(22)}_{noise(59)}", "github_pat_rotation_reminder_workflow"),
    "gitlab": (f"glpat-{noise(27)}.01.{noise(9)}", "glpat-prefixed-values-are-personal"),
    "slack": (f"xoxb-{noise(12, string.digits)}-{noise(24)}", "xoxb-style-bot-credentials"),
    "aws-id": (AWS_ID, "ASIAPACIFICREGIONSALESREPORT"),
    "aws-secret-beside-id": (f"{AWS_ID},«{noise(20)}/{noise(19)}»", f"ASIA at commit {hexes(40)}"),
    "aws-bedrock": ("ABSK" + noise(110), "ABSKIPPED_BECAUSE_OF_A_FLAG"),
    "google-api": ("AIza" + noise(35), "AIzawa-san-reviewed-this"),
    "google-oauth": ("GOCSPX-" + noise(28), "GOCSPX-is-how-client-values-begin"),
    "stripe": ("sk_live_" + noise(24), "sk_test_helpers_module"),
    "npm": ("npm_" + noise(36), "npm_config_registry_and_npm_package_version"),
    "pypi": ("pypi-AgEIcHlwaS5vcmc" + noise(60), "pypi-Agent-publishing-workflow"),
    "sendgrid": (f"SG.{noise(22)}.{noise(43)}", "MSG.delivery_status_changed.handler"),
    "twilio": ("SK" + hexes(32), "TASK" + hexes(12)),
    "digitalocean": ("dop_v1_" + hexes(64), "dop_v1_migration_notes"),
    "vault": ("hvs." + noise(90), "hvs.configuration_loader_for_production"),
    "supabase": ("sbp_" + hexes(40), "sbp_client_factory_for_the_admin_panel"),
    "age": ("AGE-SECRET-KEY-1" + noise(58, string.ascii_uppercase + string.digits), "AGE-SECRET-KEY-1..."),
    "databricks": ("dapi" + hexes(32), "dapibus-lorem-ipsum-dolor"),
    "resend": (f"re_{noise(8)}_{noise(24)}", "re_validate_everything_before_saving"),
    "developer-services": ("shpat_" + hexes(32), "lin_api_client_with_retries_and_backoff"),
    "azure-client-secret": (f"abc8Q~{noise(34)}", "the FAQ~section-of-the-handbook"),
    "azure-signature": (f"blob?sv=2022-11-02&sig=«{noise(43)}%3D»", "download?expires=10&sig=short"),
    "telegram": (f"{noise(10, string.digits)}:AA{noise(33)}", "1234567890:AAC-encoded"),
    "discord": (
        f"M{noise(25)}.{noise(6)}.{noise(38)}",
        "Microsoft_Extensions_Host.Common.default_service_provider_factory",
    ),
    "slack-webhook": (f"https://hooks.slack.com/services/«T01/B02/{noise(24)}»", "https://hooks.slack.com/services/"),
    "discord-webhook": (
        f"https://discord.com/api/webhooks/«{noise(18, string.digits)}/{noise(68)}»",
        "https://discord.com/api/webhooks/ID/TOKEN",
    ),
    "jwt": (f"eyJ{noise(17)}.eyJ{noise(40)}.{noise(43)}", "SurveyJsonSerializer.serialize"),
    "url-credentials": ("postgres://«admin:p@ss/w0rd»@db.example.com/app", "http://localhost:3000/@vite/client"),
    "authorization-header": (f"Authorization: Basic «{noise(22)}==»", "Authorization: Bearer $ACCESS_TOKEN"),
    "bearer": (f"send Bearer «{noise(32)}»", "use bearer authentication-middleware"),
    "cookie-header": (f"-H 'Cookie: «sid={noise(24)}; theme=dark»'", "the cookie: it expires too soon"),
    "curl-user": ("curl -u admin:«hunter2» localhost", "curl -u admin:$PASSWORD localhost"),
    "password-argument": ("mysql -u root -p«hunter2» shop", "mysql -u root -p shop"),
    "password-option": ("deploy -u sam -p «Hunter22» shop", "mkdir -p Build2/logs"),
    "piped-password": ("echo «hunter2» | sudo -S true", "echo $PASSWORD | sudo -S true"),
    "login-without-scheme": ("app:«hunter2»@tcp(db)/shop", "app:${PASSWORD}@tcp(db)/shop"),
    "pgpass": ("db:5432:shop:app:«hunter2»", "db:5432:shop:app:password"),
    "account-and-password": ("admin / «hunter22»", "admin/settings"),
    "password-hash": (f"$2b$12${noise(53)}", "it starts with $2b$12$"),
    "hexadecimal": ("key-" + hexes(32), "key-rotation-schedule-for-the-staging-cluster"),
    "mailchimp": (hexes(32) + "-us12", hexes(32) + "-user"),
    "key-in-path": (f"https://mainnet.infura.io/v3/«{hexes(32)}»", "https://mainnet.infura.io/v3/PROJECT"),
    "card": ("4242 4242 4242 4242", "4242 4242 4242 4243"),
    "email": ("first.last+tag@mail.example.co.uk", "logo@2x.png"),
    "ipv4": ("203.0.113.7", "203.0.113.700"),
    "ipv6": ("2001:db8::8a2e:370:7334", "2026:03:01"),
}


def unmarked(sample):
    """The sample as typed, and the secret in it."""
    secret = sample.partition("«")[2].partition("»")[0] or sample
    return sample.replace("«", "").replace("»", ""), secret


def test_every_pattern_has_a_case():
    assert sorted(CASES) == sorted(pattern.name for pattern in PATTERNS)


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.name)
@pytest.mark.parametrize("frame", ["{}", "look at {} and then go on", "これは{} です", "first\n{}\nlast"])
def test_a_pattern_finds_exactly_its_sample_and_leaves_its_near_miss(pattern, frame):
    sample, near_miss = CASES[pattern.name]
    typed, secret = unmarked(sample)
    text = frame.format(typed)
    assert [text[found.start : found.end] for found in find_formats(text, [pattern])] == [secret]
    assert secret not in redact(text)
    assert f"[REDACTED-{pattern.kind}]" in REDACTION.findall(redact(text))
    assert redact(frame.format(near_miss)) == frame.format(near_miss)


@pytest.mark.parametrize(
    "sample",
    [
        '{"password": "«correct horse battery»", "user": "sam"}',
        '{\\"client_secret\\": \\"«s3cr3tvalue»\\"}',
        "db:\n  password: «swordfish»\n  port: 5432",
        f"export AWS_SECRET_ACCESS_KEY=«{noise(20)}/+{noise(18)}»",
        f'os.environ["SERVICE_TOKEN"] = "«{hexes(32)}»"',
        f"apiKey: '«{noise(20)}»',",
        f"x-api-key: «{hexes(32)}»",
        f"GET /v1/items?api_key=«{noise(20)}»&page=2",
        f"AccountName=shop;AccountKey=«{noise(86)}==»;EndpointSuffix=core",
        f"deploy --api-key «{noise(24)}» --force",
        "the password is «hunter2», use it",
        "パスワードは«hunter2»です",
        "Server=db;Pwd=«Tr0ub4dor&3x»;Database=shop",
        "run --password=«swordfish» now",
        "run --db-password «swordfish»",
        "PGPASSWORD=«letmein» psql shop",
        "API_KEY=«supersecretvalue»",
        "JWT_SECRET = «topsecretvalue»",
        "secret=«opensesame»",
        "token=«abcdefghijklmnop»",
        "password: «swordfish» and the user is sam",
        "password=«Ab1(x!9]k»",
        'password="«neverclosed1»',
        f'token="«{noise(900)}»"',
        "my password for the staging box is «Tr0ub4dor!».",
        "my password is «swordfish».",
        'I changed the passphrase to "«blue green sky»"',
        "log in with password «hunter22» please",
        "**Password:** «hunter2»",
        "secret: password: «hunter2»",
        "password=«пароль123»",
        "Пароль: «hunter2»",
        f"my API key is «{hexes(32)}»",
        f"the token is «{hexes(8)}-{hexes(4)}-{hexes(4)}-{hexes(4)}-{hexes(12)}»",
        f"line\\n«{GITHUB}»\\nline",
        f"https://«{GITHUB}»@github.com/o/r",
        "redis://«:hunter2»@cache:6379",
        f"«{fence('BEGIN', 'OPENSSH PRIVATE')}\n{noise(70)}\n{noise(33)}»\nand never commit it",
        f'"key": "«{fence("BEGIN", "PRIVATE")}\\n{noise(64)}\\nAb==\\n{fence("END", "PRIVATE")}»\\n"',
        f"«{fence('BEGIN')}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{hexes(32)}\n\n{KEY_BODY}\n{fence('END')}»",
        "ssh to «10.0.0.12»:22 or see below.",
        "listen on [«fe80::1c2d:3e4f»]:80",
    ],
)
def test_a_secret_goes_and_its_surroundings_stay(sample):
    typed, secret = unmarked(sample)
    assert REDACTION.sub("«»", redact(typed)) == sample.replace(f"«{secret}»", "«»")


@pytest.mark.parametrize(
    "text",
    [
        "move the task-scheduler-configuration-module under risk-assessment-and-mitigation-plans",
        "DB_PASSWORD=${DB_PASSWORD}, and the --token flag is missing",
        "the password is wrong, reset it",
        "パスワードはbcryptでハッシュ化する",
        "the token: it expires after an hour",
        "the password: it should never be logged",
        "make sure the password is encrypted, and that no password is visible. The password is optional.",
        "invalid password: expected eight characters; the --password option is insecure",
        "keep it secret: nobody needs to know",
        "Two-pass: summarize each part, once the first-pass is complete.",
        "the token is refreshed by the middleware, and the password is hashed.",
        "hash the password with argon2id, and make the password reset flow shorter",
        "upgrade to 3.11.7, v1.2.3.4, version 10.0.19.1, pkg==4.8.0.76 or 1.2.3.4.5",
        f"revert {hexes(40)} and 123e4567-e89b-12d3-a456-426614174000",
        "use std::vec, Face::add, face::add and items[1000::2] at 12:30:45 on aa:bb:cc:dd:ee:ff",
        "bind 127.0.0.1, 0.0.0.0 or ::1",
        "clone git@github.com:owner/repo.git or ssh://git@github.com/owner/repo",
        "install react@18.2.0 and @scope/pkg@latest\n+@pytest.fixture",
        "def login(user: str, password: str, token: Optional[str] = None):",
        "connect(password=password, token=self.token, api_key=os.environ['KEY'])",
        "token = lexer.next_token()\nsecret = load_secret\nif password == other:",
        "max_tokens=4096, token_count: 123456, first pass: lint, tests pass: 12",
        "API_KEY=your-api-key-here PASSWORD=<password> TOKEN=*** SECRET=${{ secrets.DEPLOY }}",
        "PWD=/srv/app and credentials: 'same-origin' and CACHE_KEY = 'users_v2'",
        "postgres://user:${PASSWORD}@localhost/db",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("lead", "length", "alphabet"),
    [
        ("sk-ant-api03-", 95, string.ascii_letters + string.digits + "-_"),
        ("glpat-", 20, string.ascii_letters + string.digits + "-_"),
        ("the token is ", 32, "0123456789abcdef"),
        ("SERVICE_KEY=", 24, string.ascii_lowercase + string.digits),
        ("aws_secret_access_key = ", 40, string.ascii_letters + string.digits + "/+"),
    ],
)
def test_keys_are_found_whatever_characters_they_happen_to_draw(lead, length, alphabet):
    draw = random.Random(0)
    keys = ["".join(draw.choices(alphabet, k=length)) for _ in range(300)]
    assert sum(key[-8:] in redact(f"{lead}{key} is mine") for key in keys) <= 3


PIECES = [unmarked(sample)[0] for sample, _ in CASES.values()]
PIECES += [*" \n\"'=:@.,-[]", "password", " is ", "token", "://", "[REDACTED-IP]", "word", "1", "é"]
mixtures = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def turn_of(text, **fields):
    return Turn(
        id="t", host="codex", session="s", file="/f", line=1, ts="2026-03-01T09:30:00.000Z", text=text, **fields
    )


@settings(max_examples=500, derandomize=True)
@given(mixtures)
def test_redacting_twice_changes_nothing(text):
    assert redact(redact(text)) == redact(text)


@settings(max_examples=200, derandomize=True)
@given(mixtures, st.data())
def test_pastes_stay_sorted_and_inside_the_text_wherever_they_cut(text, data):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    turn = redact_turn(turn_of(text, pastes=tuple(zip(edges[::2], edges[1::2], strict=False))))
    moved = [0, *(edge for paste in turn.pastes for edge in paste), len(turn.text)]
    assert turn.text == redact(text)
    assert moved == sorted(moved)


def test_pastes_follow_their_words():
    before, paste = f"I used {GITHUB} and got: ", "refused by 203.0.113.7 twice"
    turn = redact_turn(turn_of(f"{before}{paste} so stop", pastes=((len(before), len(before + paste)),)))
    assert [turn.text[start:end] for start, end in turn.pastes] == ["refused by [REDACTED-IP] twice"]
    assert turn.own_words == "I used [REDACTED-GITHUB-TOKEN] and got:\nso stop"


def test_a_secret_across_the_edge_of_a_paste_joins_the_paste():
    turn = redact_turn(turn_of(f"log {GITHUB} mine", pastes=((0, 14),)))
    assert turn.text == "log [REDACTED-GITHUB-TOKEN] mine"
    assert turn.own_words == "mine"


def test_the_agents_side_and_the_branch_are_redacted():
    move = AgentMove(f"I will use {GITHUB}", (f"Bash export T={GITHUB}",))
    turn = redact_turn(turn_of("no", agent=move, branch=f"fix/{GITHUB}"))
    assert GITHUB not in repr(turn)
    assert turn.branch == "fix/[REDACTED-GITHUB-TOKEN]"


@pytest.mark.parametrize("login", [f"{GITHUB}@", "sam:hunter2@", "sam@example.com:p@ss@", "git:hunter2@"])
def test_a_remote_loses_its_login_and_still_parses(login):
    remote = redact_turn(turn_of("no", remote=f"https://{login}example.com/owner/repo.git")).remote
    assert urlsplit(remote)[:3] == ("https", "example.com", "/owner/repo.git")


@pytest.mark.parametrize(
    "remote", [None, "git@github.com:owner/repo.git", "deploy@10.0.0.5:owner/repo", "ssh://git@example.com:22/o/r"]
)
def test_a_remote_without_credentials_is_unchanged(remote):
    assert redact_turn(turn_of("no", remote=remote)).remote == remote


@pytest.mark.parametrize(
    ("quote", "entangled"),
    [
        ("never push without asking", False),
        ("do not hard-code [REDACTED-API-KEY], read it from the environment", False),
        ("never commit DB_PASSWORD=[REDACTED-SECRET] to the repository.", False),
        (f"revert {hexes(40)} and 123e4567-e89b-12d3-a456-426614174000 first", False),
        ("[REDACTED-IP]には直接つながないでください", False),
        ("never use [REDACTED-API-KEY]x9Qz in the tests", True),
        ("never use a9Z-[REDACTED-API-KEY] in the tests", True),
        (f"never use [REDACTED-API-KEY]\n{noise(14)} in the tests", True),
        (f"never use {noise(40)} in the tests", True),
        (f"never use {GITHUB} in the tests", True),
        ("use [REDACTED-EMAIL] and [REDACTED-SECRET]", True),
    ],
)
def test_a_quote_is_entangled_only_if_it_leaks_or_says_nothing(quote, entangled):
    assert is_entangled(quote) is entangled


ALL_HINTS = " ".join(hint.ljust(16, "#") for pattern in PATTERNS for hint in pattern.hints)
ALWAYS_SEARCHED = [pattern._replace(hints=(".",)) for pattern in PATTERNS]
HOSTILE_UNITS = [
    *("a", " ", "a.", "1.", "fe80:", "a@", "a@a.", "://", "://a:", "sk-", "-sk-a", "eyJ", "eyJaaaaaaaa.", "SG.", "M-"),
    *("token=", "token=$", 'password="', "password is ", "password=a.", "--a-", "secret for a ", "Bearer ", "AKIA"),
    *("authorization:", "cookie: a=", " -u a:$", " -u", "mysql ", "sshpass -p$", fence("BEGIN"), "A" * 40 + "\n"),
    *("[REDACTED-IP]", "a@b.co ", "ghp_", "?sig="),
    *(
        "pass ",
        "key a1b2c3d4 ",
        "a,password\n",
        "pin 1 ",
        "login ",
        "aB3/",
        "password for ",
        "密码",
        "key",
        "echo a",
        '"pw",',
    ),
]


def seconds_to_check(text):
    started = time.process_time()
    find_formats(f"{text} .", ALWAYS_SEARCHED)
    is_entangled(redact(text))
    return time.process_time() - started


@pytest.mark.parametrize("size", [16_000, pytest.param(200_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("unit", HOSTILE_UNITS)
@pytest.mark.stress
def test_hostile_text_takes_linear_time(unit, size):
    small, large = (unit * (length // len(unit)) for length in (size // 16, size))
    seconds_to_check(unit * 20)  # compiles the patterns, which would make the small text look slow
    # Sixteen times the text: a quadratic pattern would take 256 times as long.
    assert seconds_to_check(large) < 48 * seconds_to_check(small) + 0.05


@pytest.mark.stress
def test_a_hostile_megabyte_takes_seconds_at_most():
    share = 1_000_000 // len(HOSTILE_UNITS)
    text = "\n".join([ALL_HINTS, *(unit * (share // len(unit)) for unit in HOSTILE_UNITS)])
    started = time.process_time()
    is_entangled(redact(text))
    assert time.process_time() - started < 30
