"""From a spec and its facts to a hypergraph, by trying every rule until nothing new appears.

The spec must be valid, and its arithmetic must not fail. Of the readers, only `text` is known.
"""

import math
from functools import cache

from dedux.source import SpecText
from dedux.syntax import nodes as n
from dedux.syntax.modules import parse_with_modules
from oracle.expressions import OPERATIONS, compute, is_linear, known, match, solve_for_unknown
from oracle.hypergraph import GOAL, Edge, Hypergraph, components
from oracle.semirings import DIVERGES, evaluate


def ground(text, semiring, facts=None, sentence=None, weights=None, params=None):
    """`facts` has the rows of both model and input relations, as dedux takes them."""
    facts = dict(facts or {})
    if sentence is not None:
        words = sentence.split()
        facts["sentence.word"] = [(word, i) for i, word in enumerate(words)]
        facts["sentence.length"] = [(len(words),)]
    return _Grounder(_parse(text), facts, weights or {}, params or {}).graph(semiring, GOAL[0])


@cache
def _parse(text):
    return parse_with_modules(SpecText(text, "<oracle>")).statements


def _score(weight, semiring):
    if semiring in ("count", "boolean"):
        return 0.0
    if semiring == "tropical":
        return -weight
    return math.log(weight) if weight else -math.inf


class _Grounder:
    def __init__(self, statements, facts, weights, params):
        self.rules = [s for s in statements if isinstance(s, n.Rule)]
        self.arity = {"sentence.word": 2, "sentence.length": 1}
        self.arity |= {s.name: len(s.columns) for s in statements if isinstance(s, n.FactsDecl)}
        self.params = {s.name: s.value.value for s in statements if isinstance(s, n.ParamDecl)}
        self.params |= params
        self.facts, self.weights = facts, weights
        self.needs = {}
        for rule in self.rules:
            self.needs.setdefault(rule.head.relation, []).extend(a.relation for a in rule.atoms)
        self.graph, self.finished = cache(self._graph), cache(self._finished)

    def _graph(self, semiring, root):
        graph = Hypergraph(semiring)
        for stratum in components(self.needs, root):
            size = None
            while size != len(graph.edges):
                size, found = len(graph.edges), {}
                for head, edge in self._edges(stratum, graph):
                    if edge.score > -math.inf:
                        found.setdefault(head, []).append(edge)
                graph.edges |= found
        return graph

    def _finished(self, semiring, item):
        value = evaluate(self.graph(semiring, item[0]), item)
        if value is DIVERGES:
            raise NotImplementedError("value() of a relation that has a divergent item")
        return int(value) if semiring == "boolean" else value

    def _edges(self, stratum, graph):
        for name in stratum:
            for row in self.facts.get(name, ()):
                args, extras = tuple(row[: self.arity[name]]), row[self.arity[name] :]
                score = sum(
                    self._features(x) if isinstance(x, dict) else _score(x, graph.semiring)
                    for x in extras
                )
                yield (name, args), Edge((), score)
        for rule in self.rules:
            if rule.head.relation in stratum:
                for env in self._instances(rule, graph):
                    tails = tuple(_item(atom, env) for atom in rule.factors)
                    score = sum(self._factor(x, env, graph.semiring) for x in rule.body)
                    yield _item(rule.head, env), Edge(tails, score)

    def _features(self, features):
        return sum(self.weights.get(str(name), 0) * x for name, x in features.items())

    def _factor(self, literal, env, semiring):
        match literal:
            case n.Weight(value, is_log=True):
                return compute(value, env)
            case n.Weight(value):
                return _score(compute(value, env), semiring)
            case n.Feature(name, value):
                return self._features({compute(name, env): compute(value, env)})
        return 0.0

    def _instances(self, rule, graph):
        """Ways to satisfy the body that differ only in a side condition's `_` are one instance."""
        sides = [x for x in rule.body if isinstance(x, n.Atom) and x.role is n.Role.SIDE]
        hidden = {v.name for v in n.variables(*sides) if v.is_wildcard}
        body = [x for x in rule.body if not isinstance(x, n.Weight | n.Feature)]
        solutions = self._satisfy(body, self.params, [], graph)
        return {
            frozenset(x for x in env.items() if x[0] not in hidden): env for env in solutions
        }.values()

    def _satisfy(self, body, env, pairs, graph):
        """`pairs` are patterns and the values that they have yet to match."""
        if (matched := match(pairs, env)) is None:
            return
        grew, (env, pairs) = len(matched[0]) > len(env), matched
        if grew and pairs:
            yield from self._satisfy(body, env, pairs, graph)
            return
        for index, literal in enumerate(body):
            if (ways := self._ways(literal, env, graph)) is not None:
                for way in ways:
                    rest = body[:index] + body[index + 1 :]
                    yield from self._satisfy(rest, env, [*pairs, *way], graph)
                return
        if not pairs:
            assert not body, f"unbound variables in {body}"
            yield env
            return
        pattern, value = next(p for p in pairs if is_linear(p[0], env))
        if (solved := solve_for_unknown(pattern, value, env)) is not None:
            yield from self._satisfy(body, solved, pairs, graph)

    def _ways(self, literal, env, graph):
        """For each way in which the literal may hold, what must match. None if it is too soon."""
        match literal:
            case n.Atom(role=n.Role.NEGATED):
                if all(v.is_wildcard or v.name in env for v in n.variables(literal)):
                    holds = any(match(way, env) for _, way in _candidates(literal, graph, env))
                    return [] if holds else [[]]
            case n.Atom():
                return [way for _, way in _candidates(literal, graph, env)]
            case n.ValueOf(target, atom, semiring):
                return [
                    [*way, (target, self.finished(semiring, item))]
                    for item, way in _candidates(atom, self.graph(semiring, atom.relation), env)
                ]
            case n.Range(target, low, high) if known(env, low, high):
                return [[(target, i)] for i in range(compute(low, env), compute(high, env) + 1)]
            case n.Compare("=", left, right):
                for pattern, value in ((left, right), (right, left)):
                    if known(env, value):
                        return [[(pattern, compute(value, env))]]
            case n.Compare(op, left, right) if known(env, left, right):
                return [[]] if OPERATIONS[op](compute(left, env), compute(right, env)) else []
        return None


def _item(atom, env):
    return atom.relation, tuple(compute(arg, env) for arg in atom.args)


def _candidates(atom, graph, env):
    given = [
        (i, env[arg.name])
        for i, arg in enumerate(atom.args)
        if isinstance(arg, n.Var) and arg.name in env
    ]
    for item in graph.edges:
        if item[0] == atom.relation and all(item[1][i] == value for i, value in given):
            yield item, list(zip(atom.args, item[1], strict=True))
