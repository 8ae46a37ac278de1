"""The finding-first preset: one concept for each finding, with what supports it below."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from goodcall.outline.document import Section, read_markdown
from goodcall.outline.fidelity import content_words
from goodcall.outline.prose import arranged, section_node
from goodcall.outline.tree import Node, branch, node, walk

_CONTEXT, _FINDINGS = "Context", "Findings"
_BRANCHES = (_CONTEXT, "Question", "Method", "Observed", "Inferred", "Next")
_HEADINGS = {
    _CONTEXT: r"intro(?:duction)?|background|context|overview",
    _FINDINGS: r"(?:key |main )?findings?|conclusions?|summary|tl;?dr|root cause|verdict|issues(?: found)?",
    "Question": r"questions?|goals?|hypothesis|problem",
    "Method": r"method(?:s|ology)?|approach|setup|procedure|what (?:i|we) (?:did|checked)",
    "Observed": r"observed|observations?|results?|evidence|symptoms?|data|measurements?",
    "Inferred": r"inferred|analysis|interpretation|discussion|cause|impact",
    "Next": r"next(?: steps?)?|recommendations?|follow[- ]ups?|action items|(?:suggested|proposed) fix",
}
_CUES = {
    "Question": r"\?$|\b(?:wanted|asked|set out) to (?:know|find|learn|see)\b",
    "Next": r"^(?:next|todo)\b|\b(?:(?:we|you|i) (?:should|need to|will|plan to)|recommend\w*|next step|follow-up)\b",
    "Method": r"\b(?:i|we) (?:\w+ )?(?:ran|checked|measured|profiled|tested|compared|read|traced|bisected|sampled"
    r"|reproduced|inspected|searched|reviewed|replayed|benchmarked|looked)\b",
    "Inferred": r"^(?:so|therefore|thus)\b|\b(?:suggests?|impl(?:y|ies)|likely|probably|may|might|means|seems?"
    r"|root cause|caused by|the cause|conclude\w*|points? to|explains?)\b",
    "Observed": r"\b(?:found|saw|show(?:s|ed)|observed|noticed|turn(?:s|ed) out|rose|fell|dropped|took|returned"
    r"|fail(?:s|ed)|crash(?:es|ed)|leaks?|correlat\w+)\b|\d ?(?:%|ms\b|[KMG]i?B\b)",
}
_STATES_FINDING = re.compile(r"(?i)\b(?:found that|turn(?:s|ed) out|root cause|caused by|the cause|conclude\w*)\b")
_ANNOUNCEMENT = re.compile(r"(?i)(?:(?:i|we) (?:found|conclude)|it turn(?:s|ed) out) that ")
_MOST_COMPARED = 50


@dataclass
class _Finding:
    claim: Node
    support: dict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))

    def as_node(self) -> Node:
        named = (branch(name, arranged(self.support[name], 2)) for name in _BRANCHES)
        announcement = _ANNOUNCEMENT.match(self.claim.text)
        claim = self.claim.text[announcement.end() if announcement else 0 :]
        return node("concept", claim, [*self.claim.children, *named])


def text_findings(text: str) -> list[Node]:
    """Outlines the findings of a text, if it establishes any."""
    root = read_markdown(text)
    title: list[tuple[str, Node]] = []
    if len(root.sections) == 1 and root.sections[0].sections and not _named(root.sections[0].title):
        title = [(_CONTEXT, Node("part", root.sections[0].title))]
        root = replace(root.sections[0], nodes=root.nodes + root.sections[0].nodes)
    findings: list[_Finding] = []
    loose = [*title, *_sorted(root.nodes)]
    for section in root.sections:
        name = _named(section.title)
        if name == _FINDINGS:
            findings += (_of_claim(each) for each in _claims(section.nodes))
            findings += map(_of_section, section.sections)
            loose += (("Observed", each) for each in section.nodes if each.role == "verbatim")
        elif name:
            loose += ((name, each) for each in section_node(section, 1).children)
        else:
            findings.append(_of_section(section))
    findings = findings or [_of_claim(each) for each in _take_findings(loose)]
    if not findings:
        return []
    subjects = [content_words(" ".join(each.text for each in walk([f.as_node()]))) for f in findings[:_MOST_COMPARED]]
    for name, each in loose:
        words = content_words(each.text)
        closest = max(range(len(subjects)), key=lambda index: len(words & subjects[index]))
        findings[closest].support[name].append(each)
    return [finding.as_node() for finding in findings]


def _named(title: str) -> str | None:
    return next(
        (name for name, words in _HEADINGS.items() if re.fullmatch(rf"\W{{0,3}}(?:{words})", title, re.I)), None
    )


def _sorted(nodes: list[Node]) -> Iterator[tuple[str, Node]]:
    """Each node with its branch, by its label or its wording. Verbatim text stays with what it follows."""
    name = _CONTEXT
    for each in nodes:
        if each.children and (label := _named(each.text)) and label != _FINDINGS:
            name = label
            yield from ((name, child) for child in each.children)
            continue
        if each.role != "verbatim":
            name = next((name for name, cue in _CUES.items() if re.search(cue, each.text, re.IGNORECASE)), _CONTEXT)
        yield name, each


def _claims(nodes: list[Node]) -> Iterator[Node]:
    return (each for each in nodes if each.role != "verbatim")


def _of_claim(claim: Node) -> _Finding:
    finding = _Finding(replace(claim, children=tuple(each for each in claim.children if each.role == "explanation")))
    for name, each in _sorted([each for each in claim.children if each.role != "explanation"]):
        finding.support[name].append(each)
    return finding


def _of_section(section: Section) -> _Finding:
    finding = _Finding(Node("concept", section.title))
    for name, each in _sorted(section.nodes):
        finding.support[name].append(each)
    for below in section.sections:
        name, as_node = _named(below.title) or "", section_node(below, 1)
        if name in _BRANCHES:
            finding.support[name] += as_node.children
        else:
            finding.support[_CONTEXT].append(replace(as_node, role="part"))
    return finding


def _take_findings(loose: list[tuple[str, Node]]) -> list[Node]:
    """Removes the sentences that announce a finding, or else the first inference or observation."""
    claims = [(index, name, each) for index, (name, each) in enumerate(loose) if each.role != "verbatim"]
    chosen = {index for index, name, each in claims if name != "Question" and _STATES_FINDING.search(each.text)}
    for wanted in ("Inferred", "Observed"):
        chosen = chosen or set([index for index, name, _ in claims if name == wanted][:1])
    taken = [loose[index][1] for index in sorted(chosen)]
    loose[:] = [pair for index, pair in enumerate(loose) if index not in chosen]
    return taken
