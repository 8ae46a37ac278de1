"""Statements that are a moment by themselves, such as "the hook runs twice", and the kind of point that each makes."""

import re

from goodcall.judgment.wording.moves import Claim
from goodcall.judgment.wording.phrases import Noun, Phrase, lemmas, plain, say
from goodcall.judgment.wording.reporting import predicate_words
from goodcall.judgment.wording.word_classes import NOUNS_WITH_CLAUSE

_NOT = r"\b(?:not|never|no longer) (?:\w+ly |yet |even |be )*"
# What is said of the subject, as reported, and the words that go before the subject in the summary. First match wins.
_KINDS = tuple(
    (re.compile(said), summary)
    for said, summary in (
        (r"^(?:was|were) (?:\w+ )?\d+[KMGT]B", "Brought up the size of"),
        (r"^had (?:an? )?\w* ?(?:limit|cap|quota|maximum)", "Brought up a limit on"),
        (_NOT + r"(?:available|installed|exist)", "Questioned the availability of"),
        (_NOT + r"(?:released|published|shipped|deployed)", "Brought up the release status of"),
        (_NOT + r"(?:used|called|needed|necessary|required)\b", "Questioned the need for"),
        (_NOT + r"(?:compatible|portable)", "Questioned the compatibility of"),
        (_NOT + r"(?:clear|obvious|intuitive|readable)", "Questioned the clarity of"),
        (_NOT + r"(?:safe|secure|thread-safe|atomic|idempotent)", "Questioned the safety of"),
        (_NOT + r"(?:correct|accurate|right|valid|true|complete|consistent|unique|enough|sufficient)",
         "Flagged a problem with"),
        (_NOT + r"(?:check|test|cover|verif|validat|handl|includ|support|sav|updat|account|respect)",
         "Flagged a gap in"),
        (_NOT + r"(?:match|run|fire|apply|reset|clos|clear)", "Flagged a problem with"),
        (r"\bnever worked", "Flagged a problem with"),
        (r"\b(?:not|never|no|nothing|without|less|avoid|prevent)", ""),  # any other denial may be good news
        (r"^duplicated |\btwice\b", "Spotted duplication in"),
        (r"\b(?:redundant|unnecessary|unused|pointless|useless|overkill|obsolete)\b", "Questioned the need for"),
        (r"\b(?:slow|slower)\b", "Questioned the speed of"),
        (r"\b(?:expensive|costly|wasteful)\b", "Questioned the cost of"),
        (r"\b(?:confus\w+|misleading|ambiguous|unclear)\b", "Questioned the clarity of"),
        (r"\b(?:fragile|brittle|flaky|unreliable|racy|race)\b", "Questioned the reliability of"),
        (r"\bhard-?coded\b", "Flagged a problem with"),
        (r"^(?:was |were )?only (?:test|check|cover|verif|assert)", "Questioned the coverage of"),
        (r"^(?:was |were )only (?:used|called|needed)", "Pointed out the narrow use of"),
        (r"^only ", "Pointed out a limitation of"),
        (r"\b(?:silently|wrong|incorrect\w*|stale|out of date|outdated|broken?|flawed|leak\w*|lost|overwr\w+"
         r"|inconsistent|too \w+"
         r"|missing|ignored|swallow\w*|corrupt\w*)\b", "Flagged a problem with"),
    )
)  # fmt: skip


def remark_summary(claim: Claim) -> Phrase:
    """A summary that ends in what the claim is about. Empty if the claim makes no point by itself."""
    subject, predicate, _, setting = claim.clause
    if subject.pronoun or setting or claim.force not in ("asserted", "hedged", "leading"):
        return ()
    if effect := _effect(claim):
        return (*say("Identified a cause of" if claim.force == "asserted" else "Suggested a cause of"), *effect.words)
    is_definite = subject.words[0].text.startswith(("the", "a particular")) or subject.words[0].role == "verb"
    if not is_definite or lemmas(subject.words) & NOUNS_WITH_CLAUSE:
        return ()
    said = plain(predicate_words(predicate, subject.plural))
    opening = next((summary for pattern, summary in _KINDS if pattern.search(said)), "")
    return (*say(opening), *subject.words) if opening else ()


def remark_reason(claim: Claim) -> Claim:
    """The claim, with a pronoun for what the summary has named."""
    if not (effect := _effect(claim)):
        return said_again(claim)
    predicate = claim.clause.predicate
    action = predicate.action._replace(object=Noun(say("them" if effect.plural else "it"), pronoun="it"))
    return claim._replace(clause=claim.clause._replace(predicate=predicate._replace(action=action)))


def said_again(claim: Claim) -> Claim:
    plural = claim.clause.subject.plural
    return claim._replace(clause=claim.clause._replace(subject=Noun(say("they" if plural else "it"), plural)))


def _effect(claim: Claim) -> Noun | None:
    """The known trouble that the subject is blamed for."""
    predicate = claim.clause.predicate
    action = predicate.action
    blames = action.verb in ("cause", "trigger") and not (predicate.negated or predicate.adverbs or action.rest)
    is_known = action.object and action.object.words[0].text == "the" and predicate.auxiliary in ("", "have")
    return action.object if blames and is_known else None
