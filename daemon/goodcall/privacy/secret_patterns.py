"""Secrets with a format of their own, or a fixed place in a URL, a header or a command.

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


# A word starts here, also after an escape such as \n or %3D in pasted JSON or a URL. This is checked just after the
# word's first character, since a pattern that opens with a literal is searched for many times faster.
_WAS_FIRST = r"(?:(?<![A-Za-z0-9].)|(?<=\\[nrt].)|(?<=%[0-9A-F]{2}.))"
_ALNUM = "[A-Za-z0-9]"


def _prefixed(name: str, kind: str, prefixes: str, body: str) -> SecretPattern:
    """A key known by one of the space-separated `prefixes`."""
    literals = prefixes.split()
    choice = "|".join(literal[0] + _WAS_FIRST + literal[1:].replace(".", r"\.") for literal in literals)
    hints = tuple(literal.lower() for literal in literals)
    return SecretPattern(name, kind, hints, f"(?:{choice}){body}", values.is_key_shaped)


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
    SecretPattern(
        "aws-id", "AWS-KEY", ("akia", "asia", "abia"), "A" + _WAS_FIRST + "(?:KI|SI|BI)A[A-Z0-9]{16}(?![A-Z0-9])"
    ),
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
    _prefixed("hexadecimal", "API-KEY", "key- pul- pat- shippo_live_ shippo_test_ secret_ rzp_ tok_", r"[\w-]{28,}+"),
    SecretPattern("mailchimp", "API-KEY", ("-us",), r"(?<![A-Za-z0-9])[0-9a-f]{32}-us\d{1,2}(?![\w-])"),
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
    SecretPattern(
        "key-in-path",
        "API-KEY",
        ("infura.io/", "hooks", "hc-ping.com/"),
        r"(?:infura\.io/v3|hc-ping\.com|hooks?(?:b2)?)/(?P<secret>[0-9a-f-]{32,}+[\w@/-]*+)",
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

_ARGUMENT = r"(?P<quote>[\"'])?(?P<secret>(?(quote)[^\n\"']{3,200}+|[^\s\"'`]{3,200}+))"
_SAME_COMMAND = r"(?:[^\n|;]|(?<=\\)\n){0,200}?"
# Programs that take a password after a short option, or in a fixed place.
_PASSWORD_ARGUMENTS = {
    "mysql mariadb 7z unrar": r"\w{0,5} {gap}(?<= )-p",
    "sshpass": " -p ?",
    "login mongo cqlsh clickhouse": r"\w{0,7} {gap}(?<= )-p ",
    "sqlcmd bcp isql zip unzip mosquitto_ ipmitool": r"\w{0,3} {gap}(?<= )-P ",
    "redis-cli valkey-cli": " {gap}(?<= )-a ",
    "ldap": r"\w{3,6} {gap}(?<= )-w ",
    "openssl": " {gap}(?<= )(?:-k |pass:)",
    "ssh-keygen": " {gap}(?<= )-[NP] ",
    "smbclient rpcclient": r" {gap}(?<= )-U ?[\"']?[^\s%]{1,60}+%",
    "htpasswd": r" -[a-zA-Z]{0,3}?b[a-zA-Z]{0,3} (?:\S{0,100}[./]\S{1,100} )?[\w.@-]{1,60}+ ",
    "rabbitmqctl": r" (?:add_user|change_password) \S{1,60}+ ",
    "lftp": r" {gap}(?<= )-u [^\s,]{1,60}+,",
    "setuser": " {gap}(?<= )>",
    "xfreerdp": " {gap}(?<= )/p:",
    "snmp-server": " community ",
    "convertto-securestring": " (?:-String )?",
}
_PROGRAMS = "|".join(
    f"(?i:{programs.replace(' ', '|')}){lead.replace('{gap}', _SAME_COMMAND)}"
    for programs, lead in _PASSWORD_ARGUMENTS.items()
)

_CREDENTIALS_IN_CONTEXT = (
    SecretPattern(
        "url-credentials",
        "PASSWORD",
        ("@",),
        r"://(?P<secret>[^\s/:@\"'\[]{0,200}+(?:@[\w.-]{1,100}+(?=:(?!\d{1,5}\b)))?:(?!\d{1,5}+/)[^\s\"'@]{1,400}+"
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
        ("curl ", "http ", "wget "),
        r" (?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?[\"']?[\w.@\\-]{1,100}+:(?P<secret>(?!\d{1,5}+\s)[^\s\"']{3,}+)",
        values.is_literal_match,
    ),
    SecretPattern(
        "password-argument",
        "PASSWORD",
        # Two of the programs are everyday words, so their option is the hint.
        (" -p ", *(it for programs in _PASSWORD_ARGUMENTS for it in programs.split() if it not in ("login", "zip"))),
        rf"(?<![A-Za-z])(?:{_PROGRAMS})(?![-$]){_ARGUMENT}",
        values.is_literal_match,
    ),
    SecretPattern(
        "password-option", "PASSWORD", (" -p", " -w "), rf" -(?:[pP] ?|w ){_ARGUMENT}", values.is_mixed_password
    ),
    SecretPattern(
        "piped-password",
        "PASSWORD",
        ("sudo -s", "passwd", "-stdin", "secret "),
        r"(?:echo|printf) (?:-n )?[\"']?(?:[a-z_][\w-]{0,30}+:)?(?P<secret>[^\s\"']{3,200}+)[\"']? ?\| ?"
        r"(?:sudo -S|[^\n|]{0,100}?(?:passwd|-stdin|secret (?:create|put|set)))",
        values.is_literal_match,
    ),
    SecretPattern(
        "login-without-scheme",
        "PASSWORD",
        ("@tcp(", "@unix(", "sqlplus", "expdp", "impdp", "oracle:", "connect "),
        r"(?:(?<![\w.-])[\w.-]{1,60}+:(?=\S{1,200}?@(?:tcp|unix)\()"
        r"|(?:sqlplus|CONNECT |(?:ex|im)pdp|:thin:) ?(?:-\w )?\w{1,60}+/)"
        r"(?P<secret>\S{1,200}(?=@)|[^\s@]{3,200}+)",
        values.is_literal_match,
    ),
    SecretPattern(
        "pgpass",
        "PASSWORD",
        (":5432:", ":5433:", ":6432:", ":*:"),
        r":(?:[56]43\d|\*):[\w*-]{1,64}+:[\w*.@-]{1,64}+:(?P<secret>\S{3,200}+)",
        values.is_literal_match,
    ),
    SecretPattern(
        "account-and-password",
        "PASSWORD",
        ("admin", "root", "user", "postgres", "@"),
        r"(?:(?:admin|root|user|postgres|@[\w-]{1,60}+(?>\.[a-z]{2,20}+){1,3}+)(?: ?/ ?|:|[\"'], ?[\"'])"
        r"|(?:net user |/user:)\S{1,60}+ )"
        r"(?P<secret>[^\s\"'`,;)/]{6,60}+)(?<!\.)(?![/\w])",
        values.is_password_match,
    ),
    SecretPattern(
        "password-hash",
        "PASSWORD",
        ("$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$scrypt$", "pbkdf2_", "sha}"),
        r"(?:\$(?:2[aby]|[156y]|apr1|argon2[id]{1,2}|scrypt)\$|pbkdf2_sha\d{1,3}\$|\{S?SHA\})[\w$./+=,]{20,}+",
    ),
)

CREDENTIALS = (*_KEY_BLOCKS, *VENDOR_KEYS, *_CREDENTIALS_IN_CONTEXT)
PERSONAL = (
    SecretPattern(
        "card",
        "CARD",
        ("3", "4", "5", "6"),
        r"[3-6](?<![\w.-].)\d{3}(?:([ -]?)\d{4}\1\d{4}\1\d{4}|([ -]?)\d{6}\2\d{5})(?![\w-]|\.\d)",
        values.is_card_number,
    ),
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
PATTERNS = (*CREDENTIALS, *PERSONAL)
