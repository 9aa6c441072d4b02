"""Results as lines of standard output."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from dedux.formats.escapes import escape_field
from dedux.model import Model
from dedux.results import Answer, Derivation, Result
from dedux.semirings import Reading, Semiring
from dedux.values import LOG_WEIGHT, quote, to_json
lazy from dedux.forest.forest import Forest

# Legal in JSON strings, but some readers would end the line there.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def choose_renderer(model: Model, as_json: bool, saves_forests: bool) -> Callable[[Result], str]:
    options = model.options
    semiring, shows_forest = options.chosen_semiring, options.show_forest and not saves_forests
    if as_json or options.show_expectations:
        return partial(_json_line, shows_forest=shows_forest)
    if options.query or shows_forest:
        return partial(_facts_line, semiring=semiring, shows_forest=shows_forest)
    if options.k_best or options.draw_samples:
        return _k_best_lines
    picks_one = semiring.selective or bool(options.min_risk)
    return partial(_plain_line, shows_output=model.interface.has_output and picks_one)


def parses_line(result: Result) -> str:
    """As the `parses` reader reads it."""
    return "\n" if not result.forest else _dump(result.forest.parses().to_json())


def _dump(value: Any) -> str:
    # A SymPy value is written as its text.
    return json.dumps(value, ensure_ascii=False, default=str).translate(_LINE_BREAKS) + "\n"


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _json_line(result: Result, shows_forest: bool) -> str:
    if result.error is not None:
        return _dump({"id": result.id, "value": None, "error": result.error})
    derivations = [
        {"score": d.score, "output": d.output, "features": d.features}
        | _given({"tree": d.tree, "alignment": d.alignment})
        for d in result.derivations
    ]
    extras = {
        "derivations": derivations or None,
        "items": None if result.answers is None else list(map(_answer, result.answers)),
        "expectations": result.expectations,
        "entropy": result.entropy,
        "forest": _forest_facts(result.forest)
        if shows_forest and result.forest is not None
        else None,
    }
    return _dump({"id": result.id, "value": result.value, **_given(extras), "exact": result.exact})


def _answer(answer: Answer) -> dict[str, Any]:
    item = answer.item
    fields = {
        "relation": item.relation,
        "args": list(map(to_json, item.args)),
        "value": answer.value,
    }
    if answer.outside is None:
        return fields
    return fields | {
        "outside": answer.outside if math.isfinite(answer.outside) else None,
        "marginal": answer.marginal,
    }


def _facts_line(result: Result, semiring: Semiring, shows_forest: bool) -> str:
    """In the form in which `input` facts arrive."""
    facts = _forest_facts(result.forest) if shows_forest and result.forest is not None else {}
    for answer in result.answers or ():
        if answer.marginal is not None:
            weight = [answer.marginal]
        elif semiring.reading is Reading.POTENTIALS:
            weight = [_potential(answer.value)]
        else:
            weight = [] if answer.value is True else [answer.value]
        facts.setdefault(answer.item.relation, []).append(
            [*map(to_json, answer.item.args), *weight]
        )
    return _dump(facts)


def _potential(score: float) -> Any:
    return math.exp(score) if abs(score) < 700 else {LOG_WEIGHT: score}


def _forest_facts(forest: Forest) -> dict[str, list[Any]]:
    """As the `forest` spec reads them."""
    if not forest:
        return {}
    first, tails = forest.first_tail.tolist(), forest.tails.tolist()
    weights = map(
        forest.meaning.report if forest.meaning.costs else _potential, forest.scores.tolist()
    )
    return {
        "root": [[forest.root]],
        "node": [
            [n, item.relation, list(map(to_json, item.args))] for n, item in enumerate(forest.items)
        ],
        "edge": [
            [head, tails[first[e] : first[e + 1]], weight]
            for e, (head, weight) in enumerate(zip(forest.heads.tolist(), weights, strict=True))
        ],
    }


def _plain_line(result: Result, shows_output: bool) -> str:
    if result.error is not None or (shows_output and not result.derivations):
        return "\n"
    best, value = result.derivations[:1], result.value
    is_json = value is None or isinstance(value, int | float | tuple)
    first = best[0].output if shows_output else json.dumps(value) if is_json else str(value)
    return _line(first, *(field for derivation in best for field in _extras(derivation)))


def _k_best_lines(result: Result) -> str:
    return "".join(
        _line(str(result.id), d.output, _features(d), f"{d.score:.12g}", *_extras(d))
        for d in result.derivations
    )


def _features(derivation: Derivation) -> str:
    return " ".join(
        [
            f"{quote(name) if ' ' in name else name}={total:.12g}"
            for name, total in derivation.features.items()
        ]
    )


def _extras(derivation: Derivation) -> list[str]:
    links = derivation.alignment
    alignment = (
        None if links is None else " ".join(f"{source}-{target}" for source, target in links)
    )
    return [field for field in (alignment, derivation.tree) if field is not None]


def _line(*fields: str) -> str:
    """A line of one field is no table, so it needs no escapes."""
    text = " ||| ".join(map(escape_field, fields)) if len(fields) > 1 else fields[0]
    return text.replace("\n", "\\n").replace("\r", "\\r") + "\n"
