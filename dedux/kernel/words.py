"""A sentence has one word at each position, so a word that is only compared needs no loop."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from dedux.kernel.affine import Affine
from dedux.kernel.bounds import within_box
from dedux.plan.linear import Linear
from dedux.syntax import nodes as n
from dedux.transform.specialize import Table


def without_word_atoms(affine: Affine, tables: Mapping[str, Table]) -> Affine:
    """Such an atom becomes bounds on its position, and its variable is read from there."""
    rule = affine.rule

    def word_of(atom: n.Atom) -> n.Var | None:
        provided = tables[atom.relation].relation.provided
        is_word = provided and provided.is_sequence and atom.role is not n.Role.NEGATED
        return atom.args[0] if is_word and isinstance(atom.args[0], n.Var) else None

    uses = Counter(n.variables(rule.head, *rule.atoms))
    as_words = Counter(map(word_of, rule.atoms))
    words: dict[str, tuple[tuple[str, Linear], ...]] = {}
    kept, tests, literals = [], [*affine.tests], [*affine.literals]
    for atom, args in zip(rule.atoms, affine.atoms, strict=True):
        if not (word := word_of(atom)) or uses[word] > as_words[word]:
            kept.append((atom, args))
            continue
        if word.name in words:  # reading it checks that its places agree
            literals.append(n.Compare("==", word, word, at=atom.at))
        words[word.name] = (*words.get(word.name, ()), (atom.relation, args[1]))
        tests += within_box(atom.relation, args)[2:]
    if not words:
        return affine
    others = (x for x in rule.body if not isinstance(x, n.Atom))
    return replace(
        affine,
        rule=replace(rule, body=(*(atom for atom, _ in kept), *others), yields=None),
        atoms=tuple(args for _, args in kept),
        tests=tuple(tests),
        values={name: Linear() if name in words else x for name, x in affine.values.items()},
        literals=tuple(literals),
        words=words,
    )
