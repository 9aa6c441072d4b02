"""A ground program. An item is a pair of a relation's name and a tuple of arguments."""

from dataclasses import dataclass, field

GOAL = ("goal", ())


@dataclass(frozen=True)
class Edge:
    """A fact or one instance of a rule. The score is a log potential, or minus a cost."""

    tails: tuple
    score: float


@dataclass
class Hypergraph:
    semiring: str  # decides which weights are zero, and so which items exist
    edges: dict = field(default_factory=dict)  # from each derivable item to its incoming edges

    def successors(self):
        return {
            item: [tail for edge in edges for tail in edge.tails]
            for item, edges in self.edges.items()
        }


def reachable(successors, start):
    """`start` and all beneath it, in a repeatable order."""
    found = [start]
    seen = {start}
    for node in found:
        fresh = dict.fromkeys(x for x in successors.get(node, ()) if x not in seen)
        seen.update(fresh)
        found += fresh
    return found


def components(successors, root):
    """The strongly connected components under `root`, each after those that it needs."""
    groups = {}
    for node in reachable(successors, root):
        # Two nodes lie on a cycle exactly if they reach the same nodes.
        groups.setdefault(frozenset(reachable(successors, node)), []).append(node)
    return [groups[below] for below in sorted(groups, key=len)]
