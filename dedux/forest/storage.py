"""A forest in a file: NumPy arrays, and one array that holds a JSON header."""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dedux.errors import DeduxError, ModelError
from dedux.forest.forest import Forest, Meaning
from dedux.forest.labels import LABEL_TYPES, STRUCTURE_TYPES, address
from dedux.formats.files import writing
from dedux.formats.rows import term_from_json
from dedux.interface import RelationInfo, RuleInfo, Shape
from dedux.options import RunOptions
from dedux.runtime.library import core
from dedux.runtime.store import Store
from dedux.runtime.wire import encode_all
from dedux.runtime.workspace import Workspace
from dedux.values import to_json

FORMAT = "dedux forest"
VERSION = 1

Arrays = dict[str, NDArray[Any]]


def _as_arrays(forest: Forest) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header, and the rest."""
    space, meaning = forest.workspace, forest.meaning
    header = {
        "format": FORMAT,
        "version": VERSION,
        "root": forest.root,
        "sums": meaning.sums,
        "costs": meaning.costs,
        "exact": meaning.exact,
        "params": dict(meaning.params),
        "relations": [
            [r.name, r.arity, r.shape.name.lower(), r.answers_queries] for r in space.relations
        ],
        "rules": [[rule.label, rule.location, rule.text] for rule in space.rules],
        "terms": [to_json(term) for term in forest.labels.terms],
    }
    arrays: dict[str, Any] = {
        name: getattr(forest, name) for name in STRUCTURE_TYPES
    } | forest.labels.arrays
    return header, arrays


def pickled_forest(forest: Forest) -> tuple[Any, ...]:
    return _build, _as_arrays(forest)


def save_forest(forest: Forest, path: Path) -> None:
    header, arrays = _as_arrays(forest)
    with writing(path) as file:
        np.savez_compressed(
            file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays
        )


def load_forest(path: Path) -> Forest:
    try:
        with np.load(
            path if path.is_file() else BytesIO(path.read_bytes()), allow_pickle=False
        ) as stored:
            header = json.loads(stored["header"].tobytes())
            _require(header["format"] == FORMAT)
            if header["version"] != VERSION:
                raise ModelError(
                    f"it has format version {header['version']}, which needs a newer dedux"
                )
            kinds = STRUCTURE_TYPES | LABEL_TYPES
            arrays = {
                name: stored[name].astype(kind, casting="same_kind").ravel()
                for name, kind in kinds.items()
            }
        return _build(header, arrays)
    except (OSError, DeduxError) as error:
        raise ModelError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        OverflowError,
        zipfile.BadZipFile,
        RuntimeError,  # zipfile, for a flag or a compression that it does not support
        zlib.error,
    ):
        raise ModelError(
            f"{path}: expected a forest that dedux saved, but it is something else or is damaged"
        ) from None


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError


def _validate(
    arrays: Arrays, root: int, arities: NDArray[Any], term_count: int, rule_count: int
) -> None:
    """The C core trusts every size and number that is checked here."""

    def within(array: NDArray[Any], low: int, high: int) -> bool:
        return bool(((array >= low) & (array < high)).all())

    items, edges = len(arrays["relations"]), len(arrays["scores"])
    for name, rows, size in (
        ("first_edge", items, edges),
        ("first_tail", edges, len(arrays["tails"])),
        ("first_feature", edges, len(arrays["feature_names"])),
        ("first_step", edges, len(arrays["steps"]) // 3),
    ):
        first = arrays[name]
        _require(len(first) == rows + 1 and first[0] == 0 and first[-1] == size)
        _require(within(first, 0, size + 1) and (np.diff(first) >= 0).all())
    _require((0 <= root < items or not items) and within(arrays["tails"], 0, items))
    _require(
        len(arities) < 2**16
        and within(arities, 0, 256)
        and within(arrays["relations"], 0, len(arities))
    )
    _require(
        len(arrays["args"]) == arities[arrays["relations"]].sum()
        and within(arrays["args"], 0, term_count)
    )
    _require(
        within(arrays["feature_names"], 0, term_count)
        and len(arrays["feature_values"]) == len(arrays["feature_names"])
    )
    _require(
        len(arrays["rules"]) == edges
        and within(arrays["rules"], -2, rule_count)
        and np.isfinite(arrays["scores"]).all()
    )


def _build(header: dict[str, Any], arrays: Arrays) -> Forest:
    _require(all(isinstance(header[name], bool) for name in ("sums", "costs", "exact")))
    _require(isinstance(header["params"], dict))
    relations = [
        RelationInfo(name, arity, Shape[shape.upper()], own)
        for name, arity, shape, own in header["relations"]
    ]
    rules = [RuleInfo(*rule) for rule in header["rules"]]
    _require(all(isinstance(r.name, str) and type(r.arity) is int for r in relations))
    _require(all(isinstance(x, str) for r in rules for x in (r.label or "", r.location, r.text)))
    _require(type(header["root"]) is int)
    arities = np.array([relation.arity for relation in relations], np.int32)
    shapes = np.array([list(Shape).index(relation.shape) for relation in relations], np.int32)
    _validate(arrays, header["root"], arities, len(header["terms"]), len(rules))

    c, ffi, store = core().c, core().ffi, Store.new()
    chart = core().own(c.dx_model_new(ffi.NULL, store.pointer), c.dx_chart_free)
    workspace = Workspace(chart, relations, rules, store)
    terms = encode_all(map(term_from_json, header["terms"]))
    counts = {
        "item_count": len(arrays["relations"]),
        "edge_count": len(arrays["scores"]),
        "root": header["root"],
    }
    structure = counts | {name: address(arrays[name]) for name in STRUCTURE_TYPES}
    labels = {name: address(arrays[name]) for name in LABEL_TYPES} | {
        "terms": (ffi.from_buffer(terms), len(terms)),
        "relation_count": len(relations),
        "arities": address(arities),
        "shapes": address(shapes),
        "limits": (RunOptions().max_items, 0, 0),
    }
    graph = workspace.call(
        c.dx_graph_import, ffi.new("DxGraph *", structure), ffi.new("DxLabels *", labels)
    )
    return Forest(
        workspace,
        graph,
        Meaning(header["sums"], header["costs"], header["exact"], header["params"]),
    )
