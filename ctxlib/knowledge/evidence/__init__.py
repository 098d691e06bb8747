"""The chain of evidence: what may be cited, what rests on what, and why."""

from ctxlib.knowledge.evidence.citing import citable, link
from ctxlib.knowledge.evidence.edges import RELATED, rests_on, successor, supports, unreasoned
from ctxlib.knowledge.evidence.tree import MAX_DEPTH, Node, why

__all__ = [
    "MAX_DEPTH",
    "RELATED",
    "Node",
    "citable",
    "link",
    "rests_on",
    "successor",
    "supports",
    "unreasoned",
    "why",
]
