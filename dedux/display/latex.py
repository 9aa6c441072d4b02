"""A spec as a paper would set it: axioms, inference rules and a goal.

It needs only amsmath and graphicx. A statement that has no usual notation is set as it is written.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from dedux.analysis.outline import Outline, SpecLike, as_spec
from dedux.check.program import GOAL
from dedux.sets import EMPTY_SET
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import CONS, NIL, NOTE, PAIR

LINE_LENGTH = 64  # of antecedents, in the spec's characters
MOST_FACTS = 30

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,graphicx}
\pagestyle{empty}
\begin{document}"""
_MACROS = Path(__file__).with_name("templates") / "macros.tex"

_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327\u030a", "`'^~\"vcr", strict=True))
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
_OPERATORS = {"*": r"\cdot", "%": r"\bmod", "==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_SET_OPERATORS = {"set.add": r"\cup", "set.remove": r"\setminus"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}


def _character(char: str) -> str:
    if char.isascii() and char.isprintable():
        # A typewriter font has all of ASCII where it belongs, and `\char` takes no meaning from it.
        if char.isalnum() or char in ".,()[]/+=*@":
            return char
        return "\\ " if char == " " else rf"{{\ttfamily\char{ord(char)}{{}}}}"
    if char in _LETTERS:
        return rf"{{\normalfont\{_LETTERS[char]}}}"
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"{{\normalfont\{_ACCENTS[marks[0]]}{{{base}}}}}"
    return rf"\dxchar{{{ord(char):04X}}}{{{char if char.isprintable() else '?'}}}"


def text(plain: str) -> str:
    """Whatever it holds, it is printed and never obeyed."""
    return "".join(map(_character, plain))


def _name(name: str, font: str = "textrm") -> str:
    return rf"\{font}{{{text(name)}}}"


def _variable(variable: n.Var) -> str:
    if variable.is_wildcard:
        return r"\_"
    if found := re.fullmatch(r"([A-Z])_?([0-9]*)", variable.name):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else found[1]
    return _name(variable.name, "textit")


def _commas(nodes: Iterable[n.Literal | n.Piece]) -> str:
    return ", ".join(map(formula, nodes))


def _call(name: str, args: Iterable[n.Literal | n.Piece]) -> str:
    return f"{_name(name)}({inner})" if (inner := _commas(args)) else _name(name)


def _list(rest: n.Expr) -> str:
    elements = []
    while isinstance(rest, n.Compound) and rest.functor == CONS:
        element, rest = rest.args
        elements.append(element)
    is_proper = isinstance(rest, n.Compound) and rest.functor == NIL
    tail = "" if is_proper else rf" \mid {formula(rest)}"
    return rf"\langle {_commas(elements)}{tail}\rangle"


def formula(node: n.Literal | n.Piece, context: int = 0) -> str:
    match node:
        case n.Var():
            return _variable(node)
        case n.Const(str(symbol)):
            return _name(symbol or '""', "texttt")
        case n.Const(value):
            digits, _, power = repr(value).partition("e")
            return rf"{digits} \cdot 10^{{{int(power)}}}" if power else f"{{{digits}}}"
        case n.Param(name):
            return _name(name, "textsf")
        case n.Compound(functor) if functor in (CONS, NIL):
            return _list(node)
        case n.Compound(functor, (left, right)) if functor == PAIR:
            return rf"{formula(left)}\textrm{{-}}{formula(right)}"
        case n.Compound(functor, (inner,)) if functor == NOTE:
            return rf"\{{\!|{formula(inner)}|\!\}}"
        case n.Op(op, ()) if op == EMPTY_SET:
            return r"\emptyset"
        case n.Op(op, (members, low, high)) if op in _SET_OPERATORS:
            changed = f"{formula(members, 1)} {_SET_OPERATORS[op]} [{_commas((low, high))})"
            return f"({changed})" if context else changed
        case n.Op(op, (left, right)) if op in _PRECEDENCE:
            level = _PRECEDENCE[op]
            both = f"{formula(left, level)} {_OPERATORS.get(op, op)} {formula(right, level + 1)}"
            return f"({both})" if level < context else both
        case n.Op("//", (left, right)):
            return rf"\lfloor {formula(left, 2)} / {formula(right, 3)} \rfloor"
        case n.Op("neg", (operand,)):
            return f"{{-{formula(operand, 3)}}}"
        case n.Op("abs", (operand,)):
            return rf"\lvert {formula(operand)} \rvert"
        case n.Op(name, args) | n.Compound(name, args):
            return _call(name, args)
        case n.Atom(relation, args, role):
            return r"\neg\," * (role is n.Role.NEGATED) + _call(relation, args)
        case n.Compare(op, left, right):
            return f"{formula(left)} {_OPERATORS.get(op, op)} {formula(right)}"
        case n.Range(target, low, high):
            return rf"{formula(low)} \leq {formula(target)} \leq {formula(high)}"
        case n.Weight(value, is_log):
            return f"e^{{{formula(value)}}}" if is_log else formula(value, 2)
        case n.Feature(name, value):
            return rf"\phi_{{{formula(name)}}} \mathrel{{{{+}}{{=}}}} {formula(value)}"
        case n.ValueOf(target, atom, semiring):
            return rf"{formula(target)} = {_name('value')}_{{{_name(semiring)}}}({formula(atom)})"
        case n.ForAll(generator, body):
            return rf"\textstyle\prod_{{{formula(generator)}}} ({_commas(body)})"
        case n.Antecedent(index):
            return f"y_{{{index + 1}}}"
        case n.Bracket(pieces):
            return f"[{_string(pieces)}]"
        case n.Apply(template, args):
            return f"{formula(template)}({_commas(args)})"
    return _name(unparse(node), "texttt")


def _string(pieces: Iterable[n.Piece]) -> str:
    return r"\;".join(map(formula, pieces)) or r"\varepsilon"


def _stack(rows: list[str], align: str) -> str:
    if len(rows) < 2:
        return "".join(rows)
    # A row must not start with a bracket, which `\\` would take for its own.
    inner = r" \\ ".join(f"{{{row}}}" for row in rows)
    return rf"\begin{{array}}{{@{{}}{align}@{{}}}} {inner} \end{{array}}"


def _rows(cells: list[tuple[str, int]], gap: str, length: int) -> list[str]:
    rows: list[list[str]] = []
    used = length
    for cell, size in cells:
        if used + size > length:
            rows.append([])
            used = 0
        rows[-1].append(cell)
        used += size
    return [gap.join(row) for row in rows]


def _rule(rule: n.Rule) -> str:
    factors = rule.factors
    relations = [atom.relation for atom in factors]

    def resolve(piece: n.Literal | n.Piece) -> n.Literal | n.Piece:
        is_atom = isinstance(piece, n.Param) and piece.name in relations
        return n.Antecedent(relations.index(unparse(piece)), at=piece.at) if is_atom else piece

    rule = n.rewrite_yield(rule, resolve)
    heard = {x.index for x in n.walk(*n.yield_pieces(rule)) if isinstance(x, n.Antecedent)}
    above = [
        (formula(atom) + rf" \Rightarrow y_{{{i + 1}}}" * (i in heard), len(unparse(atom)))
        for i, atom in enumerate(factors)
    ]
    above += [(formula(x), len(unparse(x))) for x in rule.body if isinstance(x, n.ForAll)]
    below = formula(rule.head)
    if weights := [formula(x) for x in rule.body if isinstance(x, n.Weight)]:
        below += " : " + r" \cdot ".join(weights)
    if rule.yields is not None:
        below += r" \Rightarrow " + r",\; ".join(map(_string, rule.yields))
    sides = [
        (formula(x), len(unparse(x)))
        for x in rule.body
        if not isinstance(x, n.Weight | n.ForAll) and all(x is not atom for atom in factors)
    ]
    top = _stack(_rows(above, r" \quad ", LINE_LENGTH), "c")
    conditions = _stack(_rows(sides, r",\; ", LINE_LENGTH // 3), "l")
    main = rf"\frac{{{top}}}{{{below}}}" if above or sides else below
    return _line(rule.label or "", main + rf" \quad {conditions}" * bool(sides))


def _line(label: str, math: str) -> str:
    return rf"\dxrule{{{text(label.replace('_', ' '))}}}{{{math}}}"


def _declared(statement: n.FactsDecl | n.ReaderDecl) -> str:
    label = "optional" if statement.optional else statement.scope
    if isinstance(statement, n.ReaderDecl):
        return _line(label, f"{_name(statement.name)} : {_name(statement.reader, 'textsf')}")
    columns = ", ".join(_name(column.name, "textit") for column in statement.columns)
    return _line(label, _name(statement.name) + f"({columns})" * bool(columns))


def _sections(statements: list[n.Statement]) -> Iterator[str]:
    titles = ("Parameters", "Axioms", "Inference rules", "Goal", "Scoring and search")
    parameters, axioms, rules, goals, others = sections = [list[str]() for _ in titles]
    facts = 0
    for statement in statements:
        match statement:
            case n.ParamDecl(name, value):
                parameters.append(_line("", f"{_name(name, 'textsf')} = {formula(value)}"))
            case n.FactsDecl() | n.ReaderDecl():
                axioms.append(_declared(statement))
            case n.Rule(head=n.Atom(relation)) if relation == GOAL:
                goals.append(_rule(statement))
            case n.Rule() if statement.factors or any(
                isinstance(x, n.ForAll) for x in statement.body
            ):
                rules.append(_rule(statement))
            case n.Rule(head=head) if n.names(head) or (facts := facts + 1) <= MOST_FACTS:
                axioms.append(_rule(statement))
            case n.Rule():
                pass
            case _:
                others.append(_line("", _name(unparse(statement).rstrip("."), "texttt")))
    if facts > MOST_FACTS:
        axioms.append(_line("", _name(f"and {facts - MOST_FACTS} more facts")))
    for title, lines in zip(titles, sections, strict=True):
        if lines:
            yield rf"\par\medskip\noindent\textbf{{{title}}}\par\nobreak"
            yield from lines


def latex(spec: SpecLike, modules: bool = False, fragment: bool = False) -> str:
    """A whole document, or a `fragment` to input into one. `modules` adds the shipped modules."""
    outline = Outline.of(as_spec(spec).interface)
    statements = [x for x in outline.statements if modules or outline.is_users(x.at)]
    if not any(isinstance(x, n.Rule) and x.head.relation == GOAL for x in statements):
        # It builds on a whole spec, and would make no sense without it.
        homes = {x.at.file for x in outline.program.rules if x.head.relation == GOAL}
        statements = [x for x in outline.statements if x in statements or x.at.file in homes]
    body = "\n".join([_MACROS.read_text("utf-8").rstrip(), *_sections(statements)])
    return body if fragment else "\n".join([_PREAMBLE, body, r"\end{document}"])
