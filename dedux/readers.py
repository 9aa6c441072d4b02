"""The readers that a declaration may name, and the relations that each one fills."""

from dataclasses import dataclass

from dedux.values import Type

INT, FLOAT, SYMBOL, TERM = Type.INT, Type.FLOAT, Type.SYMBOL, Type.TERM


@dataclass(frozen=True)
class Provided:
    columns: dict[str, Type]
    is_factor: bool = True  # otherwise mere structure, which a rule uses as a side condition
    has_template: bool = False
    position_column: int | None = None
    is_sequence: bool = False  # its second column determines its first
    repeats: bool = False  # though it is only numbers and structure, it has many facts


@dataclass(frozen=True)
class Reader:
    description: str
    scopes: tuple[str, ...]
    relations: dict[str, Provided]  # in the order that the reader's code expects
    inputs_name_files: bool = True  # otherwise only a Supplier fills its `input` layer

    @property
    def reads_lines(self) -> bool:
        """Whether it reads the input lines themselves, rather than a file."""
        return self.scopes == ("input",)


_RULE_TRIE = {
    "root": Provided({"node": INT}, is_factor=False),
    "word": Provided({"node": INT, "word": SYMBOL, "next": INT}, is_factor=False),
    "gap": Provided({"node": INT, "label": SYMBOL, "next": INT}, is_factor=False),
    "rule": Provided({"node": INT, "label": SYMBOL}, has_template=True),
    "target": Provided({"node": INT, "label": SYMBOL, "template": TERM}),
}

READERS = {
    "scfg": Reader(
        "a synchronous grammar or a phrase table, in cdec's or Moses's format",
        ("model", "input"),
        _RULE_TRIE,
    ),
    "fragments": Reader(
        "tree-to-string rules in cdec's format",
        ("model",),
        _RULE_TRIE
        | {
            "close": Provided({"node": INT, "label": SYMBOL, "subtree": INT}, is_factor=False),
            "nest": Provided({"node": INT, "subtree": INT, "next": INT}, is_factor=False),
        },
    ),
    "reordering": Reader(
        "a lexicalised reordering table in Moses's format",
        ("model", "input"),
        {
            "root": Provided({"node": INT}, is_factor=False),
            "word": Provided({"node": INT, "word": SYMBOL, "next": INT}, is_factor=False),
            "entry": Provided(
                {"node": INT, "target": TERM, "previous": TERM, "next": TERM}, is_factor=False
            ),
        },
        inputs_name_files=False,
    ),
    "cfg": Reader(
        "a context-free grammar: NLTK's .cfg or .pcfg, or bracketed trees to read a PCFG off",
        ("model",),
        {
            "first": Provided({"label": SYMBOL, "state": INT}, is_factor=False),
            "word": Provided({"state": INT, "word": SYMBOL, "next": INT}, is_factor=False),
            "gap": Provided({"state": INT, "label": SYMBOL, "next": INT}, is_factor=False),
            "rule": Provided({"state": INT, "label": SYMBOL}),
            "empty": Provided({"parent": SYMBOL}),
            "lexical": Provided({"parent": SYMBOL, "word": SYMBOL}),
            "unary": Provided({"parent": SYMBOL, "child": SYMBOL}),
            "binary": Provided({"parent": SYMBOL, "left": SYMBOL, "right": SYMBOL}),
            "token": Provided({"helper": SYMBOL, "word": SYMBOL}, is_factor=False),
            "join": Provided({"helper": SYMBOL, "left": SYMBOL, "right": SYMBOL}, is_factor=False),
        },
    ),
    "ngram": Reader(
        "a language model in ARPA format",
        ("model",),
        {
            "order": Provided({"order": INT}, is_factor=False),
            "known": Provided({"word": SYMBOL}, is_factor=False),
            "prob": Provided({"context": TERM, "word": SYMBOL, "log10": FLOAT}, is_factor=False),
            "backoff": Provided({"context": TERM, "log10": FLOAT}, is_factor=False),
        },
    ),
    "text": Reader(
        "sentences",
        ("input",),
        {
            "word": Provided(
                {"word": SYMBOL, "position": INT}, position_column=1, is_sequence=True
            ),
            "length": Provided({"words": INT}, is_factor=False),
        },
    ),
    "bitext": Reader(
        "sentence pairs",
        ("input",),
        {
            "source": Provided(
                {"word": SYMBOL, "position": INT}, position_column=1, is_sequence=True
            ),
            "target": Provided({"word": SYMBOL, "position": INT}, is_sequence=True),
            "lengths": Provided({"source": INT, "target": INT}, is_factor=False),
        },
    ),
    "parses": Reader(
        "bracketed trees or packed forests",
        ("input",),
        {
            "empty": Provided({"run": INT}, is_factor=False),
            "word": Provided(
                {"run": INT, "word": SYMBOL, "position": INT, "longer": INT}, position_column=2
            ),
            "child": Provided(
                {"run": INT, "node": INT, "longer": INT}, is_factor=False, repeats=True
            ),
            "packed": Provided({"run": INT, "choice": INT}),
            "node": Provided({"run": INT, "label": SYMBOL, "node": INT}),
            "root": Provided({"node": INT}),
        },
    ),
    "lattice": Reader(
        "sentences, confusion networks or lattices",
        ("input",),
        {
            "arc": Provided({"word": SYMBOL, "start": INT, "end": INT}, position_column=1),
            "epsilon": Provided({"start": INT, "end": INT}),
            "final": Provided({"node": INT}, is_factor=False),
        },
    ),
}
