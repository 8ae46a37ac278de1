"""English word forms."""

import re
from collections.abc import Iterator

_IRREGULAR_VERBS = """
arise:arose:arisen bear:bore:borne beat:beat:beaten become:became:become begin:began:begun bind:bound bite:bit:bitten
bleed:bled blow:blew:blown break:broke:broken bring:brought broadcast:broadcast build:built buy:bought cast:cast
catch:caught choose:chose:chosen come:came:come cost:cost cut:cut deal:dealt dig:dug do:did:done draw:drew:drawn
drive:drove:driven eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found fit:fit
forbid:forbade:forbidden forget:forgot:forgotten freeze:froze:frozen get:got give:gave:given go:went:gone
grow:grew:grown hang:hung have:had hear:heard hide:hid:hidden hit:hit hold:held hurt:hurt keep:kept know:knew:known
lay:laid lead:led leave:left let:let lose:lost make:made mean:meant meet:met mislead:misled misread:misread
mistake:mistook:mistaken misunderstand:misunderstood override:overrode:overridden overrun:overran:overrun
outgrow:outgrew:outgrown output:output
overwrite:overwrote:overwritten pay:paid put:put quit:quit read:read rebuild:rebuilt redo:redid:redone
redraw:redrew:redrawn reread:reread rerun:reran:rerun resend:resent reset:reset rethink:rethought
rethrow:rethrew:rethrown rewind:rewound rewrite:rewrote:rewritten rise:rose:risen run:ran:run say:said see:saw:seen
seek:sought sell:sold send:sent set:set shed:shed show:showed:shown shrink:shrank:shrunk shut:shut sit:sat sleep:slept
slide:slid speak:spoke:spoken speed:sped spend:spent spin:spun split:split spread:spread stand:stood
steal:stole:stolen stick:stuck sweep:swept take:took:taken teach:taught tear:tore:torn tell:told think:thought
throw:threw:thrown understand:understood undo:undid:undone unset:unset wake:woke:woken win:won
withdraw:withdrew:withdrawn write:wrote:written
bend:bent bet:bet burst:burst creep:crept flee:fled fly:flew:flown forecast:forecast forgive:forgave:forgiven
grind:ground lend:lent light:lit outrun:outran:outrun overdo:overdid:overdone oversee:oversaw:overseen
overtake:overtook:overtaken ride:rode:ridden ring:rang:rung shake:shook:shaken shoot:shot sing:sang:sung sink:sank:sunk
strike:struck swim:swam:swum swing:swung undergo:underwent:undergone uphold:upheld upset:upset wear:wore:worn wind:wound
withhold:withheld
"""
_PAST_FORMS = {forms[0]: (forms[1], forms[-1]) for forms in (entry.split(":") for entry in _IRREGULAR_VERBS.split())}
_PAST_FORMS |= {
    prefix + base: (prefix + a, prefix + b)
    for base, (a, b) in _PAST_FORMS.items()
    for prefix in ("re", "un")
    if base != "lay"
}
_PLURALS = {
    "analysis": "analyses", "child": "children", "criterion": "criteria", "half": "halves", "matrix": "matrices",
    "person": "people", "vertex": "vertices", "leaf": "leaves", "have": "has", "do": "does", "go": "goes",
    "overdo": "overdoes", "undergo": "undergoes", "undo": "undoes", "redo": "redoes", "echo": "echoes",
}  # fmt: skip
_BASES = {form: base for base, forms in _PAST_FORMS.items() for form in forms} | {"indices": "index"}
_BASES |= {form: base for base, form in _PLURALS.items()}
# Verbs that double their last letter: those of one short syllable, and longer ones that are stressed on the last.
_STRESSED_LAST = re.compile(
    r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]|(?!limit)[a-z]*mit"
    r"|[a-z]*(?:efer|nfer|sfer|ccur|ncur|ecur|trol|format|strap)"
    r"|(?:re|un|over)(?:run|set|map|pin|wrap|zip)|debug|embed|output|overlap|snapshot|begin|forget|forbid|sidestep"
)
_BRITISH = (("isation", "ization"), ("ising", "izing"), ("ise", "ize"), ("yse", "yze"), ("our", "or"), ("lled", "led"),
            ("lling", "ling"), ("ence", "ense"), ("tre", "ter"), ("ogue", "og"), ("artef", "artif"))  # fmt: skip


def with_s(word: str) -> str:
    """A noun's plural, or a verb's third person."""
    if word in _PLURALS:
        return _PLURALS[word]
    if word.isupper():
        return word + "s"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _before_vowel(verb: str) -> str:
    if _STRESSED_LAST.fullmatch(verb):
        return verb + verb[-1]
    return verb + "k" if verb.endswith("ic") else verb


def gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if verb.endswith("e") and not verb.endswith("ee") and verb != "be":
        return verb[:-1] + "ing"
    return _before_vowel(verb) + "ing"


def past(verb: str) -> str:
    if verb in _PAST_FORMS:
        return _PAST_FORMS[verb][0]
    if verb.endswith("e"):
        return verb + "d"
    return verb[:-1] + "ied" if re.search(r"[^aeiou]y$", verb) else _before_vowel(verb) + "ed"


def participle(verb: str) -> str:
    return _PAST_FORMS[verb][1] if verb in _PAST_FORMS else past(verb)


def stems(word: str) -> Iterator[str]:
    """The word, then each base of which it is a correctly spelt form."""
    yield word
    if word in _BASES:
        yield _BASES[word]
    for ending, inflect in (("s", with_s), ("ed", past), ("ing", gerund)):
        if word.endswith(ending):
            cut = word[: -len(ending)]
            guesses = (cut, cut + "e", cut[:-1], cut[:-1] + "y", cut[:-2] + "y", cut[:-1] + "ie")
            yield from (base for base in guesses if len(base) > 1 and inflect(base) == word)


def variants(word: str) -> Iterator[str]:
    """The word, then its American spellings."""
    yield word
    if len(word) > 5:
        yield from (
            american.join(word.rsplit(british, 1))
            for british, american in _BRITISH
            if british in word[2:] or word.startswith("artef")
        )
