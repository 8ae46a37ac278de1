"""What the parser says about each word."""

import msgspec

ROOT = -1


class Arc(msgspec.Struct, frozen=True, array_like=True):
    tag: str  # Penn Treebank, such as NNS or VBZ
    head: int  # the index of the word that it depends on; each clause that can stand alone hangs from ROOT
    label: str  # ClearNLP, such as nsubj or dobj
    sureness: float  # the chance that the head and the label are right
