"""Turns of phrase that people use when they reason, doubt, refuse or just run errands."""

# ruff: noqa: E501

import re

_CUES = {
    "because": r"because|becuase|becasue|bc|cuz|coz|'cause|given that|due to|the reason is|reason being",
    "since": r"(?:since|as|given) (?:we|i|it|it's|its|they|this|that|that's|there|the|you|our|my|those|these|users?)",
    "purpose": r"so that|that way|this way|in order to|to (?:avoid|prevent|ensure|keep|reduce|save)|then (?:we|you|it|they) (?:can|could|don't|won't|get)|(?:gives|lets|allows|saves) us",
    "result": r"(?<=\w)(?:,| -|\.\.+)? so (?:we|we'd|we'll|it|it's|they|the|there|this|that|i|you|a|no|\w+'s|\w+s)|which (?:means|is|makes|would|will)|therefore|hence|thus|that means|this means",
    "otherwise": r"otherwise|or else|or (?:we'll|we'd|it'll|it will|you'll|they'll)|end up|ends up|(?:leads?|leading) to|results? in",
    "would": r"would|\w+'d|will (?:be|break|fail|never|not|get|cause|make)|(?:it|that|we|they)'ll",
    "refusal": r"don't|dont|do not|never|stop|shouldn't|should not|avoid|no need|let's not|lets not|must not",
    "opens_no": r"^(?:no+|nope|nah|wait|hold on|hang on|hm+|but|actually|oh wait)",
    "contrast": r"but|however|though|although|whereas|even if|even though",
    "instead": r"instead|rather than|rather|better to|prefer|not just",
    "leading": r"(?:won't|wouldn't|isn't|aren't|doesn't|don't|shouldn't|can't|couldn't|didn't|wont|doesnt|isnt) (?:that|this|it|we|you|they|the|there|those|these)",
    "tag": r"(?:right|no|correct|isn't it|yeah)(?= ?\?)",
    "why": r"why (?:do|does|did|are|is|would|not|should|can't|don't)|what's the point|is there (?:a|any) reason|do we (?:really|even|still|actually)",
    "what_if": r"what (?:if|happens|about)|edge cases?|in (?:the )?case|scenario",
    "condition": r"if|when|whenever|unless|once|until",
    "already": r"already|anyway|anyways|anymore|no longer|in the first place",
    "absolute": r"only|always|never|every|each|nobody|no one|nothing|none",
    "negated_fact": r"isn't|aren't|doesn't|doesnt|won't|can't|cannot|is not|are not|does not|wasn't|has no|have no|there's no|there is no",
    "defect": r"race|deadlock|leaks?|overflow|stale|twice|duplicates?|duplicated|double|skips?|overwrit\w+|los[et]|loses|collid\w+|clash|orphan\w*|silently|inconsistent|wrong|misleading|breaks?|miss(?:es|ing)?",
    "cost": r"overkill|waste\w*|expensive|redundant|unnecessary|useless|pointless|brittle|fragile|complex\w*|complicated|confus\w+|risky?|dangerous|unsafe|slow\w*|noise|too (?:much|many|\w+)",
    "benefit": r"simpler|easier|cleaner|safer|faster|cheaper|consistent|reus\w+|enough|makes? (?:more )?sense",
    "scope": r"for now|out of scope|later|follow[- ]?up|separate pr|defer|leave|skip|drop|yet|yagni",
    "opinion": r"i think|i feel|i guess|i wonder|i thought|i believe|imo|feels|seems|i'd|i would",
    "proposal": r"we (?:should|could|can|need|must)|should (?:we|be)|let's|lets|how about|what about|maybe|can we|could we",
    "modal": r"might|may|could|probably|likely",
    "problem": r"the (?:problem|issue|point|idea|goal|thing|catch) (?:is|was|here|with)|keep in mind|note that|remember",
    "request": r"(?:can|could|would) you|please|pls|i want|i need|i'd like",
    "chore": r"commit|push|merge|rebase|pr|pull request|lint|changelog|release|bump|branch",
    "inquiry": r"explain|tell me|show me|review|check|investigate|look at|research|summari[sz]e|what is|how (?:do|does|can)",
    "approval": r"^(?:yes|yeah|yep|ok|okay|sure|great|perfect|nice|cool|good|thanks)|lgtm|looks good|go ahead|sounds good|proceed|continue",
    "reassurance": r"(?:don't|dont|do not) (?:worry|panic|apologi[sz]e|stress|sweat|mind|hesitate|be sorry|feel bad)|no (?:worries|problem|rush)|never ?mind|my bad|sorry|thank\w*",
    "reviewer": r"consider \w+ing|(?:low|medium|high) severity|this (?:could|can|may) (?:lead|cause|result|allow)|potential(?:ly)?|lines? \d+|feedback",
    "symptom": r"still|i (?:get|got|see|am getting|am seeing)|errors?|fail(?:s|ed|ing)|not working|(?:doesn't|didn't) work",
    "personal": r"i(?:'m| am| have| need| got|'ll|'ve| will)(?: to| got to| be)? (?:go|going|leave|leaving|heading|busy|tired|away|back|afk|off|out|curious|lost|new|done|in a|on a)|lunch|dinner|meeting|bed|i (?:forgot|forget|lost track|missed)",
}  # fmt: skip
CUES = {name: re.compile(rf"(?:\b|(?=\W))(?:{pattern})\b") for name, pattern in _CUES.items()}

CONCESSION = re.compile(
    r"\b(?:you(?:'re| are| were) (?:\w{1,12}ly )?(?:right|correct)|my mistake|i was wrong|i (?:missed|overlooked)"
    r"|(?:good|great|nice|excellent|fair|valid) (?:catch|point|call|eye|insight|observation|concern|instinct))\b"
)
"""How an agent opens its reply when a call has landed."""
