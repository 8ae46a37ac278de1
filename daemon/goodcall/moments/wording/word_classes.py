"""The classes of English words that more than one part of the writer needs."""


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
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
SPEAKERS = words("we i you us me")
POINTERS = words("it this that they them these those")
NEGATIVES = words("not no never nobody nothing none neither nor without")
CONDITIONS = words("if when whenever once unless")
TROUBLE = words(
    """
    break fail crash lose leak corrupt hang deadlock race overflow miss skip drop overwrite duplicate double twice
    wrong stale slow expensive costly risky risk unsafe fragile brittle flaky confuse confusing confusion
    complicated complicate complexity redundant unnecessary useless pointless overkill bloat noise noisy waste
    wasteful misleading invalid incorrect inconsistent broken bad worse hard harder block expire exceed conflict
    collide pollute clutter hide swallow silently outdated obsolete unused dead dangerous insecure forever
    overhead regression ignore impossible ambiguous unclear unreliable missing slower verbose
    hack hacky dirty mess messy panic drift mask defeat surprise spam downtime wipe flawed overly
    meaningless miserable intrusive overwhelm pain unstable bypass forge
    over-engineered overengineered vague complex annoying painful expose difficult tedious cumbersome
    """
)
# After "we" or "it", these tell what a program does, not its makers.
DONE_BY_CODE = words(
    """
    retry charge leak read write call fetch send load fail loop poll return skip lose crash block wait check parse
    overwrite count compare divide multiply deduct attach catch swallow throw log print render cache query insert
    sort filter validate trim round iterate scan lock release close open store save match ignore convert recompute
    calculate compute hang display show append truncate encode decode hash emit restart reload
    """
)
# Said of any work, so they do not tell one decision from another.
LIGHT_WORDS = words(
    """
    be have do get make go use need want seem look take put try let come give see know think happen work handle
    thing stuff way issue problem case idea point one lot bit change approach option reason question sense part
    code project agent developer step time kind sort type place rest end fix solution situation scenario
    good bad better best fine great right wrong correct new old other same sure able possible different similar
    more much many less most own whole real actual proper current first last next second previous following
    particular certain specific easy nice okay ok important
    """
)
