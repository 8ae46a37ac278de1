"""Tells English, which the screen can judge, from other languages."""

import re

# Everyday words only: technical terms are English in every language, so they prove nothing.
_ENGLISH = """
the and that this these those it its it's is are was were be been isn't aren't wasn't not don't doesn't didn't won't
can can't could should would will we we're you your i i'm my our they them there their to of for with from at by on
if when then than but or because why what how which where who have has had does did just only also please let's let
make use keep need want think instead about into out up all any some more same should've now here yes again still too
rename change add remove fix show say says translate means should shouldn't dont doesnt like get set new as an a in so
"""
_FOREIGN = """
der das und ist nicht ein eine einen einem wir ich sie es zu mit auf für von dem den auch aber oder wenn weil dass
nur noch schon bitte wird werden sind kein keine sonst dann kann kannst soll sollte muss wie warum bei nach aus sich
mach mal doch hier diese dieser dieses im zum zur du nein lass sondern statt würde haben gibt
el la los las de del que y en un una por para con porque pero como más se lo su al esto esta este eso está están hay
ya si sí también cuando donde usa sin sobre hacer haz puede puedes debe vez veces ahí aquí mejor muy nos le
les des et est une ne pas je nous vous il elle ce cette ces dans pour sur avec parce mais ou où qui au aux sont sinon
c'est n'est qu'il qu'on ça fait faut peut tout très deux fois être à là déjà
não uma um é são com em na da dos isso você pois mas também já ao seria vai faz ser foi
non che di è perché per della delle gli questo questa sono anche più nel alla fare quindi altrimenti
het een niet van dat omdat wij ik voor maar ook zijn deze dit moet geen naar dan je wordt
och att det inte ikke og är er på som jag jeg vi ett för eftersom fordi inte ska skal til till av
nie się jest że bo ale czy tak jak tego tym tylko dla przez ponieważ żeby protože není jsou nebo když aby
bir ve bu için değil çünkü ile ama gibi daha çok olarak yok
yang tidak ini itu untuk karena dengan jangan kita saya akan bisa sudah ada dari ke kalau
không của và là vì này được để có đừng ei ja että koska ole se mutta nem az hogy mert egy nu și că pentru
nahi hai kyunki karo mein ko ka ki aur yeh hum
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = frozenset(_FOREIGN.split())
_SHARED_WORDS = frozenset({"a", "an", "in", "so", "as", "on", "to", "i", "was", "will", "also", "is", "we", "at", "of"})

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
_PIECE = re.compile(rf"[{_UNSPACED}]{{1,2}}|(?>[^\W{_UNSPACED}]|['/.\-](?=\w))++")
_QUOTED = re.compile(r'"[^"\n]{1,200}+"|“[^”\n]{1,200}+”|`[^`\n]{1,200}+`')
_LAST_LATIN = "\u024f"


def word_count(text: str) -> int:
    """Counts two characters as a word in scripts that have no spaces."""
    return len(_PIECE.findall(text))


def is_foreign(text: str) -> bool:
    """Whether another language outweighs English. Quoted strings are left out, unless they are all there is."""
    pieces = _PIECE.findall(_QUOTED.sub(" ", text).lower()) or _PIECE.findall(text.lower())
    english = sum(0.4 if piece in _SHARED_WORDS else 1 for piece in pieces if piece in _ENGLISH_WORDS)
    listed = len(_FOREIGN_WORDS.intersection(pieces))
    lettered = sum(0.5 for piece in pieces if piece not in _FOREIGN_WORDS and not piece.isascii() and piece.isalpha())
    other_script = any(piece[0] > _LAST_LATIN for piece in pieces)
    foreign = lettered + (sum(piece in _FOREIGN_WORDS for piece in pieces) if listed > 1 or lettered else 0)
    return foreign > english and foreign >= (0.5 if other_script and not english else 1.5)
