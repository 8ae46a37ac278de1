"""The closed classes of English, and what particular verbs may be followed by."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODALS = words("can could will would should must may might")
BE = words("is are was were am")
AUXILIARIES = MODALS | BE | words("do does did have has had")
PREPOSITIONS = words(
    """
    about above across after against along around as at before behind below between beyond by despite during for
    from in inside into like on onto outside over per since than through throughout to toward towards under until
    upon via with within without
    """
)
LONG_PREPOSITIONS = (
    "instead of", "rather than", "out of", "because of", "due to", "based on", "on top of", "in front of",
    "as part of", "such as", "in favor of", "in favour of", "regardless of", "depending on", "according to",
    "ahead of", "outside of", "inside of", "next to", "up to", "close to", "rid of", "and not", "in relation to",
    "in terms of", "in addition to", "as well as", "in case of", "compared to", "along with", "except for",
    "prior to",
)  # fmt: skip
TAKES_GERUND = words("about after against at before by for from in into on than to while when with without like as of")
PARTICLES = words("up down out off back away around over in on through along apart aside together")
CONDITIONS = (
    "even if", "even when", "only if", "only when", "as long as", "as soon as", "every time", "each time", "in case",
    "if", "when", "whenever", "unless", "until", "before", "after", "while", "once",
)  # fmt: skip
DEGREES = words(
    """
    very too more less most least so quite pretty really much far way fully completely totally mostly slightly super
    extremely fairly highly overly over already still always only
    """
)
PERSONAL = words("it they we you i")
PRONOUNS = PERSONAL | words("them this that these those us both itself themselves")
INDEFINITES = words(
    "everything nothing anything something someone somebody nobody everyone everybody anyone anybody none others"
)
NUMBERS = words("one two three four five six seven eight nine ten twelve twenty fifty hundred thousand million zero")
ORDERING = words("first second third last next same other only own")
TIME_NOUNS = words("time second minute hour day week month year night morning run way sprint release quarter")
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")

# Adverbs that only made sense in the conversation, and those that a report may do without.
CHATTER = words("also actually basically now currently here please then literally obviously honestly again today too")
SPARE_ADVERBS = words(
    "just yet really simply even completely totally definitely directly anyway anyways very quite pretty super"
)
SPARE_ADJECTIVES = words("actual whole entire specific particular proper current real own simple")
MID_ADVERBS = words(
    """
    also just only still already always never often sometimes even ever now then first maybe perhaps all both almost
    rather
    """
)
END_ADVERBS = words(
    """
    again ago ahead alone already also altogether anymore anyhow anyway anyways anywhere beforehand earlier early
    elsewhere enough everywhere fast faster first forever further here inline instead late later longer now nowhere
    offline often once overnight please sometimes somewhere soon sooner there today too twice upfront upstream
    downstream well yet afterwards
    backwards only either better more less then wrong last
    """
)

INTRANSITIVE = words(
    """
    await do
    abort accumulate agree appear apply arise arrive begin behave belong block boot break build care change charge
    clash collide come commit compile complain complete conflict connect continue converge count crash deadlock
    decrease deploy die differ disappear diverge drift end error exist exit expire explode fail finish fire fit
    flake flicker freeze go grow hang happen help hurt increase lag land leak live load match matter merge move
    occur overflow overlap panic pass pay persist poll proceed race rebase reconnect recover refresh regress reload
    remain rerun resolve respond restart resume retry return run scale ship shrink sleep spike stall start stay stop
    succeed suffice sync throw update upgrade vanish vary wait win work know cache batch log
    """
)
NO_OBJECT = words(
    """
    agree appear arise arrive behave belong care come complain consist depend die differ disappear diverge exist
    fall go happen listen live look matter occur proceed rely remain respond seem sit stay succeed suffice talk
    vanish vary wait work
    """
)
LINKING = words("seem look become get stay remain feel sound go appear turn end grow")
TAKES_INFINITIVE = words(
    """
    need have want try fail seem appear start begin continue forget tend plan decide choose refuse go get use expect
    prefer
    """
)
TAKES_ING = words(
    "avoid stop start keep begin continue try consider risk finish mean require prevent skip allow support"
)
TAKES_CLAUSE = words(
    """
    mean assume ensure know check say show verify guarantee think imply indicate require assert prove confirm test
    expect
    """
)
TAKES_QUESTION = words(
    "know check see decide tell show define determine understand detect track explain verify ask figure log"
)
TAKES_RESULT = words("make keep leave mark get set render consider turn have want need")
TAKES_TWO = words("give send show make tell cost charge save offer grant bill")
TAKES_BARE_VERB = words("make let help")
TAKES_OBJECT_INFINITIVE = words("want need allow force cause expect require tell ask enable get take have")
ADJECTIVES_WITH_INFINITIVE = words(
    """
    able unable easy easier hard harder difficult safe safer unsafe possible impossible feasible likely unlikely
    ready cheap cheaper expensive fine okay ok good better best important useful free slow quick faster simple
    simpler necessary
    """
)
NOUNS_WITH_INFINITIVE = words(
    "way option ability need time reason chance place attempt opportunity permission call flag"
)
NOUNS_WITH_CLAUSE = words("risk fact chance assumption guarantee possibility indication idea evidence sign")
PURPOSES = words(
    "avoid prevent ensure keep save reduce make allow protect minimize stop speed simplify improve guarantee"
)
NO_PASSIVE = words("have be get become want need know let make go do mean cost lack fit")
MENTAL = words("prefer like love expect think say assume guess imagine hope suggest recommend argue agree bet")
TROUBLE = words(
    """
    break fail crash lose leak corrupt hang deadlock race overflow miss skip drop overwrite duplicate double twice
    wrong stale slow expensive costly risky risk unsafe fragile brittle flaky confuse confusing confusion
    complicated complicate complexity redundant unnecessary useless pointless overkill bloat noise noisy waste
    wasteful misleading invalid incorrect inconsistent broken bad worse hard harder too block expire exceed conflict
    collide pollute clutter hide swallow silently outdated obsolete unused dead dangerous insecure error bug forever
    timeout overhead regression ignore limit impossible ambiguous unclear unreliable missing expose slower verbose
    hack hacky dirty mess messy panic throw drift huge mask defeat surprise spam
     downtime wipe flawed overly
    over-engineered overengineered vague complex annoying painful expose
    """
) | {"out of date", "out of sync", "out of scope"}
LIGHT_VERBS = words("be have do get make go use need want seem look")
REMOVING = words("remove delete drop revert skip disable undo replace avoid stop deprecate fix")
