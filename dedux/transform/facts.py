"""A relation with both facts and rules gets its facts from a table of their own."""

from dataclasses import replace

from dedux.interface import Shape
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized


def separate_facts(spec: Specialized) -> Specialized:
    tables, rules = dict(spec.tables), list(spec.rules)
    for name, table in spec.tables.items():
        first = next((rule for rule in spec.rules if rule.head.relation == name), None)
        if not (first and table.relation.has_facts and table.has_values):
            continue
        at, facts = (
            table.relation.inline[0].at if table.relation.inline else first.at,
            f"{name}@facts",
        )
        tables[facts] = replace(
            table, name=facts, shape=Shape.SILENT, per_input="input" in table.relation.scopes
        )
        tables[name] = replace(table, relation=replace(table.relation, scopes=set(), inline=[]))
        args = tuple(n.Var(f"#{column}", at=at) for column in range(len(table.types)))
        rules.append(n.Rule(None, n.Atom(name, args, at=at), (n.Atom(facts, args, at=at),), at=at))
    return replace(spec, tables=tables, rules=rules)
