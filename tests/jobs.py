"""A tiny file in each format, and command lines that between them read every one.

The tests of ordinary files save these in other ways, and the fuzzer damages them. A new reader
needs only a file and a job here. Every job prints something that depends on each of its files.
"""

import io
import shlex
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import click

import dedux
from dedux.cli.main import dedux as commands

# Blank lines mean nothing in these.
MODELS = {
    "rules": (
        "[X] ||| das ||| the ||| F=0.5 0.001\n"
        "[X] ||| haus ||| house ||| F=0.001;G=1 ||| 0-0\n"
        "[X] ||| haus ||| home ||| F=0.5\n"
        "[X] ||| [X,1] ist [X,2] ||| [1] is [X,2] ||| G=0.5 ||| 1-1\n"
    ),
    "more-rules": "# for one input\n[X] ||| klein ||| small ||| F=0.001\n",
    "lm": (
        "\\data\\\nngram 1=6\nngram 2=3\nngram 3=1\n\n"
        "\\1-grams:\n-99\t<s>\t-0.5\n-1\t</s>\n-3\t<unk>\n-0.5\tthe\t-0.001\n-1\thouse\t-0.5\n"
        "-2\tis\n\n\\2-grams:\n-0.001\t<s> the\t-0.5\n-0.5\tthe house\n-0.5\thouse </s>\n\n"
        "\\3-grams:\n-0.001\t<s> the house\n\n\\end\\\n"
    ),
    "classes": "the\tthe\nhouse\thouse\nhome\tis\n",
    "weights": "F 0.5\nG -0.001\nLanguageModel 1\nPhraseModel_1 1\nPassThrough -9\nGlue -0.5\n",
    "cdec.ini": (
        "formalism=scfg\ngrammar=rules\nweights=weights\nadd_pass_through_rules=true\n"
        "feature_function=WordPenalty\nfeature_function=KLanguageModel lm\n"
    ),
    "joshua.config": (
        "tm = thrax -owner pt -maxspan 9 -path rules\n"
        "feature-function = LanguageModel -lm_file lm -lm_order 3\n"
        "feature-function = OOVPenalty\nlm_0 0.5\nF 1\ntm_pt_0 0.001\nOOVPenalty 1\n"
    ),
    "table": (
        "das ||| the ||| 0.5 0.001 ||| 0-0\nhaus ||| house ||| 1 0.5 ||| 0-0 ||| 2 2 1 ||| a 1\n"
        "das haus ||| the house ||| 0.5 0.5 ||| 0-0 1-1\n"
    ),
    "reordering": (
        "das ||| the ||| 0.5 0.001 0.4 0.5 0.1 0.4\nhaus ||| house ||| 0.5 0.4 0.1 0.5 0.4 0.1\n"
    ),
    "moses.ini": (
        "[distortion-limit]\n3\n[feature]\nUnknownWordPenalty\nDistortion\n"
        "PhraseDictionaryMemory name=TM num-features=2 path=table\n"
        "LexicalReordering name=R type=msd-bidirectional-fe path=reordering\nKENLM path=lm\n"
        "[weight]\nTM= 0.5 0.001\nR= 1 1 1 0.5 0.5 0.5\nKENLM0= 0.5\nDistortion0= 0.5\n"
    ),
    "old-moses.ini": (
        "[ttable-file]\n0 0 0 2 table\n[lmodel-file]\n8 0 3 lm\n[weight-t]\n0.5\n0.001\n"
        "[weight-l]\n0.5\n[weight-w]\n-1\n[weight-d]\n0.5\n"
    ),
    "rule-table": (
        "haus [X] ||| house [X] ||| 0.5 ||| 0-0\n"
        "das [X][X] [X] ||| [X][X] the [X] ||| 0.001 ||| 0-1 1-0\n"
    ),
    "fragments": (
        "(S [NP] ist [A]) ||| [1] is [2] ||| F=0.5\n(A klein) ||| small ||| F=0.001 ||| 0-0\n"
        "(NP (D das) (N haus)) ||| the house ||| 0.5\n"
    ),
    "lexical.tsv": "D\tdas\t0.5\nN\thaus\t0.001\tRare=1\nV\tist\nA\tklein\t0.5\n",
    "binary.tsv": "ROOT\tD\tN\t0.5\nROOT\tROOT\tP\t0.5\nP\tV\tA\n",
    "terms.dx": (
        "# Facts of every type.\nmodel cell(i: int, x: float, t: term).\ninput pick(i: int).\n"
        'goal <- pick(I), cell(I, X, T), weight(X * 0.5) yields "haus" T.\n'
    ),
    "cell.tsv": '1\t0.5\tf(a,[1,"b c"|d])\t0.001\n2\t0.001\thaus\n',
    "grammar.pcfg": (
        "%start S\nS -> N [0.5] | S 'ist' \\\n \"klein\" [0.5]\nN -> 'das' 'haus' [0.001] # rare\n"
    ),
    "treebank": "( (S (NP (D das)\n  (N haus)) (V ist) (A klein)))\n((NP (D das) (N haus)))\n",
    "symbols": "<eps> 0\ndas 1\nhaus 2\n",
    "slf": (
        "VERSION=1.0\nbase=10 lmscale=0.5\nN=3 L=3\nI=0\nI=1 W=das\nI=2\n"
        'J=0 S=0 E=1 a=-0.5\nJ=1 S=1 E=2 W="haus" l=-0.001\nJ=2 S=1 E=2 W=\\303\\251 a=-1\n'
    ),
    "pairs": "das ||| the ||| 0-0\ndas haus ||| the house ||| 0-0 1-1 ||| 0.5\n",
    "lexicon": "the das 0.5\nhouse haus 0.001\n",
    "naacl": "1 1 1 S\n1 2 2 P 0.5\n3 1 1\n4 2 2\n",
}
# Here a line is an input, or a blank one ends an input.
INPUTS = {
    "de": "das haus\n\ndas haus ist klein\nklein ist das haus\n",
    "en": "the house\n\nthe house is small\nsmall is the house\n",
    "other-en": "the home\n\nthe house is very small\nsmall is the house\n",
    "dev-de": "das haus\n\nhaus ist klein\nklein ist das haus\n",
    "both": "das haus ||| the house\n\nhaus ||| home\n",
    "links": "0-0 1-1\n\n0-0 1-1 2-2 3-3\n0-0 1-1 2-2 3-3\n",
    "gold": "0-0 1?1\n\n0-0 1-2\n0-0 3p3\n",
    "sentence-weights": "0.5\n1\n0.001\n2\n",
    "trees": "(S (D the) (N house))\n\n(S (NP the house) is small)\n(S small is (NP the house))\n",
    "parses": (
        "(S (NP (D das) (N haus)) ist (A klein))\n\n"
        '{"labels": ["D", "N", "NP"], "edges": [[0, ["das"]], [1, ["haus"], -1], [2, [0, 1]]]}\n'
    ),
    "markup": '<seg id="7" grammar="more-rules"> haus ist klein </seg>\ndas haus\n',
    "plf": "((('das',-0.5,1),('*EPS*',{'G':0.001},1),),(('haus',-0.001,1),),)\n\ndas\n",
    "network": "das 0.5 *EPS* 0.001\nhaus 1\n\nhaus 0.5\n",
    "kaldi": "first\n0 1 1 0.5,0.001,3_4\n1 2 2 1,2,\n2 0.5,0,\n\nsecond\n0 1 2 1,1,\n1\n",
    "openfst": "0 1 das 0.5\n1 2 haus 0.001\n0 2 <eps>\n2 0.5\n\n0 1 a haus\n1\n",
    "json": '{"pick": [[1, 0.5, {"F": 0.001}]]}\n\n{"pick": [2]}\n',
}
FILES = MODELS | INPUTS

_CDEC = "hiero --config cdec.ini"
_LATTICES = "run hiero --grammar rules --k-best 3 --input-format"
_CKY = "cky --lexical lexical.tsv --binary binary.tsv --input de"
_BITEXT = "--source de --target en"
JOBS = {
    "cdec": f"run {_CDEC} --input de --k-best 3 --show-alignment --show-tree",
    "markup": f"run {_CDEC} --input markup --k-best 3",
    "classes of a model": "run hiero --grammar rules --lm lm,classes=classes --input de --k-best 3",
    "constrained": f"run {_CDEC} --input de --target-input en --constrained --json",
    "constrained lines": f"run {_CDEC} --input both --constrained --json",
    "joshua": "run hiero --config joshua.config --input de --k-best 3",
    "moses": "run phrase --config moses.ini --input de --k-best 3",
    "old moses": "run phrase --config old-moses.ini --input de --k-best 3",
    "rule table": "run hiero --grammar rule-table --input de --k-best 3",
    "tree to string": "run tree_to_string --grammar fragments --input parses --k-best 3",
    "plf": f"{_LATTICES} auto --input plf",
    "confusion": f"{_LATTICES} confusion --input network",
    "slf": f"{_LATTICES} slf --input slf",
    "kaldi": f"{_LATTICES} kaldi --input kaldi --input-symbols symbols",
    "openfst": f"{_LATTICES} openfst --input openfst",
    "facts": f"run {_CKY} --k-best 3",
    "terms": "run terms.dx --cell cell.tsv --input json --k-best 3",
    "pcfg": "run cky --grammar grammar.pcfg --input de --k-best 3",
    "treebank": "run cky --grammar treebank --input de --k-best 3",
    "read off a pcfg": "pcfg treebank",
    "em": f"em {_CKY} --normalize binary(X,_,_) --iterations 2 --out learned",
    "explain": f"explain {_CKY}",
    "explain a reference": f"explain {_CDEC} --input de --reference other-en",
    "tune": f"tune {_CDEC} --input de --reference en --iterations 1 --k-best 3 --method mert",
    "align": f"align {_BITEXT} --models ibm1:2 --method union",
    "lm": "lm en --order 2",
    "class lm": "lm en --order 2 --classes classes",
    "perplexity": "lm en --perplexity lm",
    "classes": "classes en --count 2",
    "extract": f"extract hiero {_BITEXT} --links links --sentence-weights sentence-weights",
    "extract for inputs": f"extract phrases {_BITEXT} --links links --input plf",
    "score": "extract score pairs --lex-f2e lexicon",
    "ghkm": "extract ghkm --trees trees --strings de --links links --format cdec --keep-case",
    "eval": "eval other-en --reference en",
    "error rate": "eval links --gold gold",
    "naacl": "eval links gold --gold naacl",
    "train": (
        f"train {_BITEXT} --dev-source dev-de --dev-target other-en --alignment links --lm lm "
        "--classes none --system hiero --iterations 1 --k-best 3 --method mert --out model"
        " && run hiero --model model --input markup --k-best 3"
    ),
}
_NAMED_WITHIN = {
    "cdec.ini": ["rules", "weights", "lm"],
    "joshua.config": ["rules", "lm"],
    "moses.ini": ["table", "reordering", "lm"],
    "old-moses.ini": ["table", "lm"],
    "markup": ["more-rules"],
}


class Outcome(NamedTuple):
    status: int
    output: bytes
    messages: str


def files_of(job):
    words = JOBS[job].replace(",classes=", " ").split()[1:]
    named = [x for before, x in zip(["", *words], words, strict=False) if "-format" not in before]
    given = [word for word in named if word in FILES]
    return list(
        dict.fromkeys([*given, *(x for name in given for x in _NAMED_WITHIN.get(name, []))])
    )


def write_files(job, folder, change=lambda name, data: data):
    folder.mkdir(parents=True, exist_ok=True)
    for name in files_of(job):
        (folder / name).write_bytes(change(name, FILES[name].encode()))
    return folder


def run_in(folder, line, stdin=b""):
    """As the shell would run `dedux`, but in this process. An unplanned exception gets through."""
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", write_through=True)
    messages, status = io.StringIO(), 0
    with (
        chdir(folder),
        redirect_stdout(output),
        redirect_stderr(messages),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin)))),
    ):
        try:
            for command in line.split(" && "):
                try:
                    commands.main(shlex.split(command), "dedux", standalone_mode=False)
                except SystemExit as ending:
                    status = max(status, ending.code)
        except (dedux.DeduxError, click.ClickException) as error:
            status = 2
            print(error, file=messages)
    return Outcome(status, output.buffer.getvalue(), messages.getvalue())
