"""What secrets look like.

Every pattern runs in linear time: a repeat is bounded, or it is possessive and cannot be entered twice in one run of
characters. Patterns are ASCII-only, so a key is found even when it touches Japanese or Cyrillic text.
"""

from collections.abc import Callable
from re import Match
from typing import NamedTuple

from goodcall.privacy import secret_values as values


class SecretPattern(NamedTuple):
    name: str
    kind: str  # as it reads in the marker
    # Lower-case literals, one of which is in any match. A pattern is neither compiled nor run without one.
    hints: tuple[str, ...]
    # The secret is the group `secret` if there is one, else the whole match. A match that leaves the group unset
    # steps over a look-alike.
    regex: str
    accepts: Callable[[Match[str]], bool] | None = None


# The start of a word, also after an escape such as \n or %3D in pasted JSON or a URL.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_ALNUM = "[A-Za-z0-9]"


def _prefixed(name: str, kind: str, prefixes: str, body: str) -> SecretPattern:
    """A key known by one of the space-separated `prefixes`."""
    literals = prefixes.split()
    choice = "|".join(literal.replace(".", r"\.") for literal in literals)
    hints = tuple(literal.lower() for literal in literals)
    return SecretPattern(name, kind, hints, f"{_START}(?:{choice}){body}", values.is_key_shaped)


# Each of these lies within one word of at least MIN_KEY_LENGTH characters.
MIN_KEY_LENGTH = 15
VENDOR_KEYS = (
    _prefixed("anthropic", "API-KEY", "sk-ant-", r"[\w-]{16,}+"),
    _prefixed("openai-project", "API-KEY", "sk-proj- sk-svcacct- sk-admin-", r"[\w-]{16,}+"),
    _prefixed("openrouter", "API-KEY", "sk-or-v1-", _ALNUM + "{20,}+"),
    _prefixed("openai-style", "API-KEY", "sk-", r"[\w-]{20,}+"),
    _prefixed("elevenlabs-style", "API-KEY", "sk_", _ALNUM + "{32,}+"),
    _prefixed("groq", "API-KEY", "gsk_", _ALNUM + "{30,}+"),
    _prefixed("xai", "API-KEY", "xai-", _ALNUM + r"{30}\w*+"),
    _prefixed("perplexity", "API-KEY", "pplx-", _ALNUM + "{30,}+"),
    _prefixed("replicate", "API-KEY", "r8_", _ALNUM + "{30,}+"),
    _prefixed("ai-services", "API-KEY", "nvapi- tvly- pcsk_ lsv2_ csk- jina_ ctx7sk-", r"[\w-]{28,}+"),
    _prefixed("hugging-face", "HF-TOKEN", "hf_ api_org_", _ALNUM + "{30,}+"),
    _prefixed("github", "GITHUB-TOKEN", "ghp_ gho_ ghu_ ghs_ ghr_", r"\w{20,}+(?>\.[\w-]{16,}+)*+"),
    _prefixed("github-fine-grained", "GITHUB-TOKEN", "github_pat_", r"\w{22,}+"),
    _prefixed(
        "gitlab",
        "GITLAB-TOKEN",
        "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent- GR1348941",
        r"[\w-]{20,}+(?:\.\w{2}\.\w{7,}+|\.\w{9,}+)?",
    ),
    _prefixed("slack", "SLACK-TOKEN", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xapp-", r"[\w%-]{10,}+"),
    SecretPattern("aws-id", "AWS-KEY", ("akia", "asia", "abia"), _START + r"A(?:KI|SI|BI)A[A-Z0-9]{16}(?![A-Z0-9])"),
    SecretPattern(
        "aws-secret-beside-id",
        "AWS-KEY",
        ("akia", "asia"),
        r"A[KS]IA[A-Z0-9]{16}(?s:.){0,60}?(?<![\w/+])(?P<secret>[A-Za-z0-9/+]{40})(?![\w/+])",
        values.is_mixed_case,
    ),
    _prefixed("aws-bedrock", "AWS-KEY", "ABSK bedrock-api-key-", "[A-Za-z0-9+/=]{60,}+"),
    _prefixed("google-api", "GOOGLE-KEY", "AIza", r"[\w-]{30,}+"),
    _prefixed("google-oauth", "GOOGLE-KEY", "GOCSPX- ya29. 1//0 AQ.Ab", r"[\w-]{24,}+"),
    _prefixed("stripe", "STRIPE-KEY", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "[A-Za-z0-9+/]{16,}+=*+"),
    _prefixed("npm", "NPM-TOKEN", "npm_", _ALNUM + "{30,}+"),
    _prefixed("pypi", "PYPI-TOKEN", "pypi-Ag", r"[\w-]{40,}+"),
    _prefixed("sendgrid", "SENDGRID-KEY", "SG.", r"[\w-]{16,32}+\.[\w-]{30,}+"),
    SecretPattern("twilio", "TWILIO-KEY", ("sk", "ac"), r"(?:SK|AC)(?<![A-Za-z0-9]..)[0-9a-f]{32}(?![A-Za-z0-9])"),
    _prefixed("digitalocean", "DIGITALOCEAN-TOKEN", "dop_v1_ doo_v1_ dor_v1_", "[0-9a-f]{40,}+"),
    _prefixed("vault", "VAULT-TOKEN", "hvs. hvb. hvr.", r"[\w-]{24,}+"),
    _prefixed("supabase", "SUPABASE-KEY", "sbp_ sb_secret_", r"[\w-]{24,}+"),
    _prefixed("age", "PRIVATE-KEY", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}+"),
    _prefixed("databricks", "TOKEN", "dapi", r"[0-9a-f]{32,}+(?:-\d)?"),
    _prefixed("resend", "API-KEY", "re_", _ALNUM + "{8}_" + _ALNUM + "{24,}+"),
    _prefixed(
        "developer-services",
        "TOKEN",
        "shpat_ shpss_ shpca_ shppa_ lin_api_ ntn_ dckr_pat_ rubygems_ sntrys_ sntryu_ glsa_ glc_ PMAK- ATATT3 "
        "dp.pt. pscale_tkn_ pscale_pw_ nfp_ vcp_ vck_ fm2_ figd_ phx_ sq0atp- sq0csp- tskey- xkeysib- NRAK- ops_eyJ",
        r"[\w+/=-]{22,}+",
    ),
    SecretPattern("azure-client-secret", "AZURE-KEY", ("q~",), r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{31,34}+(?![\w~-])"),
    SecretPattern("azure-signature", "AZURE-KEY", ("sig=",), r"[?&;]sig=(?P<secret>[\w%+/=-]{30,}+)"),
    SecretPattern("telegram", "TELEGRAM-TOKEN", (":aa",), r"(?<!\d)\d{6,12}+:AA[\w-]{30,}+"),
    SecretPattern(
        "discord",
        "DISCORD-TOKEN",
        (".",),
        r"[MNO](?<![\w-].)[\w-]{23,27}+\.[\w-]{6}\.[\w-]{27,}+",
        values.is_key_shaped,
    ),
    SecretPattern(
        "slack-webhook",
        "WEBHOOK",
        ("hooks.slack.com",),
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[A-Za-z0-9/]{24,}+)",
    ),
    SecretPattern(
        "discord-webhook", "WEBHOOK", ("/api/webhooks/",), r"\.com/api/webhooks/(?P<secret>\d{15,22}+/[\w-]{30,}+)"
    ),
    SecretPattern("jwt", "JWT", ("eyj",), r"eyJ[\w-]{8,}+(?>\.[\w-]++){0,4}+", values.is_jwt),
)

_PEM_LABEL = "[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
_PEM_GAP = r"(?>[\s>\"',+]|\\{1,2}[nr]){0,80}+"
_PEM_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+"
_BASE64 = "[A-Za-z0-9+/=]"

_KEY_BLOCKS = (
    SecretPattern(
        "pem",
        "PRIVATE-KEY",
        ("private key",),
        # With no END line it stops where the base64 does, so the words after a key that was cut short survive.
        rf"-----BEGIN{_PEM_LABEL}(?>{_PEM_GAP}(?:{_PEM_HEADER}|{_BASE64}{{16,}}+))++"
        rf"(?:(?>{_PEM_GAP}[A-Za-z0-9+/=.…]{{1,80}}+){{0,3}}+{_PEM_GAP}-----END{_PEM_LABEL}"
        rf"|\n(?=[a-z]{{0,15}}+[A-Z0-9+/=]){_BASE64}{{1,15}}+(?=\n|$))?",
    ),
    SecretPattern(
        "pem-tail",
        "PRIVATE-KEY",
        ("private key",),
        rf"(?<!{_BASE64})(?>{_BASE64}{{40,}}+{_PEM_GAP})++(?:{_BASE64}{{1,40}}+{_PEM_GAP})?(?:-----END{_PEM_LABEL})?",
        lambda match: match[0].endswith("-----"),
    ),
)

_PASSWORD_NAME = r"pass(?:word|wd|phrase)|(?<=[_.])pass|(?<=-)pass(?==)|(?<=[_;])pwd"
_KEY_NAME = (
    r"(?:api|access|secret|private|auth|signing|encryption|master|account|license|subscription|app|role)[_ -]?key"
    r"|secret[_-]key[_-]base|(?-i:_KEY)|(?<=[?&])key|secret|token|credentials?|(?<=_)auth"
)
# The first letter is tested on its own, which spares most positions the long choice.
_NAME = rf"(?i:(?=[_aceklmprst])(?:(?P<password>{_PASSWORD_NAME})|{_KEY_NAME}))"
_FOREIGN_PASSWORD_NAMES = (
    "パスワード",
    "密码",
    "密碼",
    "비밀번호",
    "пароль",
    "contraseña",
    "senha",
    "passwort",
    "mot de passe",
)
_NAME_HINTS = ("pass", "pwd", "key", "secret", "token", "credential", "_auth")
# A quoted value runs to its closing quote. A bare one runs to white space or a delimiter, less a sentence's last mark.
_VALUE = (
    r"(?P<quote>\\?[\"'`])?(?P<secret>(?(quote)(?>(?!(?P=quote))(?:\\.|[^\n])){1,400}+(?=(?P=quote))|(?!))"
    r"|(?>[^\s\"'`,;&.)\]}<>\\\x80-\U0010ffff]|[\xc0-\u052f]"
    r"|[,;&.)\]}]{1,3}+(?![\w-]{2,40}+=)(?=[\w!@#$%^*+(-]))++)"
)

_CREDENTIALS_IN_CONTEXT = (
    SecretPattern(
        "url-credentials",
        "PASSWORD",
        ("@",),
        r"://(?P<secret>[^\s/:@\"'\[]{0,200}+:(?!\d{1,5}+/)[^\s\"'@]{1,400}+"
        # People leave @ and / in a password unescaped, so the host is what follows the last @.
        r"(?>@(?:[\w!#$%^&*+-]{1,40}+/(?!@))?[^\s/@\"',]{0,100}+(?=@)){0,4}+|[\w-]{20,400}+)@",
        values.is_url_credential,
    ),
    SecretPattern(
        "authorization-header",
        "TOKEN",
        ("authorization",),
        r"(?i:authorization\\?[\"']?[ \t]{0,8}[:=][ \t]{0,8}\\?[\"']?(?>(?:bearer|basic|token|bot|apikey) {1,8})?+)"
        r"(?P<secret>[\w+/=~-]{8,}+(?>[.:|][\w+/=~-]++)*+)",
        values.is_opaque,
    ),
    SecretPattern(
        "bearer",
        "TOKEN",
        ("bearer ",),
        r"(?i:bearer) {1,8}(?P<secret>[\w+/=~-]{16,}+(?>[.|][\w+/=~-]++)*+)",
        values.is_opaque,
    ),
    SecretPattern("cookie-header", "TOKEN", ("cookie: ",), r"(?i:cookie): (?P<secret>[\w.-]{1,64}+=[^\n\"']{12,}+)"),
    SecretPattern(
        "curl-user",
        "PASSWORD",
        ("curl ",),
        r" (?:-u|--user)[ =][\"']?[\w.@-]{1,100}+:(?P<secret>(?!\d{1,5}+\s)[^\s\"']{3,}+)",
        values.is_literal,
    ),
    SecretPattern(
        "password-option",
        "PASSWORD",
        ("mysql", "sshpass"),
        r"(?:mysql\w{0,5} [^\n|;]{0,120}?(?<= )-p|sshpass -p ?)[\"']?(?P<secret>[^\s\"']{3,}+)",
        values.is_literal,
    ),
    SecretPattern(
        "assignment",
        "SECRET",
        _NAME_HINTS,
        rf"{_NAME}(?:\\?[\"']\]?|\*\*|`)?"
        rf"(?P<sign>[ \t]{{0,16}}+(?::=|=>|[:=：])(?![:=])(?:\*\*)?[ \t]{{0,16}}+){_VALUE}",
        values.is_assigned_secret,
    ),
    SecretPattern(
        "flag",
        "SECRET",
        ("--",),
        rf"--(?:[a-z]{{1,20}}+-){{0,3}}{_NAME}(?P<sign> )(?!-){_VALUE}",
        values.is_stated_secret,
    ),
    SecretPattern(
        "sentence",
        "SECRET",
        _NAME_HINTS,
        rf"{_NAME}(?P<sign>(?: (?:for|of) (?:[\w.@-]{{1,40}}+ ){{0,2}}[\w.@-]{{1,40}}+)?"
        rf" (?:is now|is|was|to):? | ){_VALUE}",
        values.is_stated_secret,
    ),
    SecretPattern(
        "password-in-other-languages",
        "SECRET",
        _FOREIGN_PASSWORD_NAMES,
        rf"(?u:(?i:{'|'.join(_FOREIGN_PASSWORD_NAMES)}))(?: es| é| est| ist|[は是为는])?[ :：=「\"'`]{{0,4}}+"
        r"(?P<secret>[\w!@#$%^&*+-]{6,}+)",
        values.is_password_shaped,
    ),
)

CREDENTIALS = (*_KEY_BLOCKS, *VENDOR_KEYS, *_CREDENTIALS_IN_CONTEXT)
ADDRESSES = (
    SecretPattern(
        "email",
        "EMAIL",
        ("@",),
        r"://[^\s/]{0,400}@|(?<![\w.%+-])(?:git@|(?P<secret>[\w.%+-]++@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+))",
        values.is_email,
    ),
    SecretPattern(
        "ipv4",
        "IP",
        (".",),
        r"\d(?<![A-Za-z0-9].)(?<!\d\..)\d{0,2}+(?:\.\d{1,3}+){3}(?![A-Za-z0-9]|\.\d)",
        values.is_ipv4,
    ),
    SecretPattern(
        "ipv6",
        "IP",
        (":",),
        r"[23Ff](?<![\w.].)(?<![0-9A-Fa-f:]:.)[0-9A-Fa-f]{3}(?>:{1,2}+[0-9A-Fa-f]{1,4}+){1,7}+(?:::)?(?!\w|:\w)",
        values.is_ipv6,
    ),
)
# Where two patterns claim the same text, the earlier one names it.
PATTERNS = (*CREDENTIALS, *ADDRESSES)
