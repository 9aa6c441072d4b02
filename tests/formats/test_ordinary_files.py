"""Every command gives the same result however its files were saved, or names what is wrong."""

import bz2
import gzip
import lzma
import os
import re
import shutil
import subprocess
import sys
from compression import zstd
from functools import cache
from threading import Thread

import pytest
from jobs import FILES, INPUTS, JOBS, MODELS, files_of, run_in, write_files

import dedux
from dedux.formats.conllu import read_conllu
from dedux.locations import NATIVE

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
SENTENCES = ("de", "en", "other-en", "dev-de", "both", "markup", "trees", "links", "gold")
DATA = [name for name in FILES if not name.endswith(".dx")]
SPACED = (
    "lm",
    "weights",
    "fragments",
    "classes",
    "symbols",
    "lexicon",
    "naacl",
    "kaldi",
    "openfst",
    "network",
)


def in_two_parts(compress):
    """As `cat a.gz b.gz` and parallel compressors make them."""
    return lambda data: compress(data[:9]) + compress(data[9:])


def as_typed(data):
    return re.sub(rb"(?<![\d.])0\.5", b".5", data).replace(b"0.001", b"1E-3")


# Each way of saving a file, and the files that may be saved so.
FORMS = {
    "byte-order mark": (lambda data: b"\xef\xbb\xbf" + data, FILES),
    "crlf": (lambda data: data.replace(b"\n", b"\r\n"), FILES),
    "no final newline": (lambda data: data.removesuffix(b"\n"), FILES),
    "blank lines": (lambda data: b"\n" + data.replace(b"\n", b"\n \t\n\n"), MODELS),
    "trailing blanks": (lambda data: data.replace(b"\n", b" \t \n"), FILES),
    "tabs": (lambda data: data.replace(b" ", b"\t"), [*SPACED, *SENTENCES, "rules", "table"]),
    "spaces": (lambda data: re.sub(b"[ \t]", b"  ", data), [*SPACED, *SENTENCES, "rules", "table"]),
    "numbers as typed": (as_typed, [name for name in FILES if name != "json"]),
    "stray returns": (
        lambda data: data.replace(b" ", b"\r "),
        [*SENTENCES, "rules", "table", "lm"],
    ),
    **{name: (in_two_parts(compress), DATA) for name, compress in COMPRESSORS.items()},
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    @cache
    def outcome(job):
        found = run_in(write_files(job, tmp_path_factory.mktemp("clean")), JOBS[job])
        assert found.status == 0 and found.output.strip(), found
        return found[:2]

    return outcome


def test_every_file_is_read():
    assert {name for job in JOBS for name in files_of(job)} == FILES.keys()


@pytest.mark.parametrize("job", JOBS)
def test_files_may_be_saved_in_any_way(job, clean, tmp_path):
    for form, (change, names) in FORMS.items():

        def save(name, data, change=change, names=names):
            return change(data) if name in names else data

        found = run_in(write_files(job, tmp_path / f"é {form}", save), JOBS[job])
        assert found[:2] == clean(job), (form, found.messages)


@pytest.mark.parametrize("job", JOBS)
def test_any_file_may_be_a_pipe(job, clean, tmp_path):
    """A reader that opened one twice would find it empty."""
    pipes = []
    for name in files_of(job):
        data = FILES[name].encode()
        pipes.append(pipe := os.pipe())
        os.write(pipe[1], gzip.compress(data) if name in INPUTS else data)
        os.close(pipe[1])
        (tmp_path / name).symlink_to(f"/dev/fd/{pipe[0]}")
    found = run_in(tmp_path, JOBS[job])
    for reading, _ in pipes:
        os.close(reading)
    assert found[:2] == clean(job), found.messages


@pytest.mark.parametrize(
    ("job", "name", "flag"),
    [("cdec", "de", "--input de"), ("lm", "en", " en"), ("eval", "other-en", "other-en")],
)
def test_standard_input_is_read_as_a_file_is(job, name, flag, clean, tmp_path):
    data = b"\xef\xbb\xbf" + FILES[name].replace("\n", "\r\n").encode()
    for compress in (bytes, *COMPRESSORS.values()):
        found = run_in(write_files(job, tmp_path), JOBS[job].replace(flag, ""), compress(data))
        assert found[:2] == clean(job), found.messages


@pytest.mark.parametrize("job", [job for job in JOBS if job not in ("eval", "tune", "train")])
def test_a_word_may_hold_any_bytes(job, clean, tmp_path):
    """Those that are left out use sacrebleu, which has its own idea of a word."""
    for tail in (b"\xe9\xff", "\u2028\x85\u00a0z".encode(), b"\x0b\x0c\x1cz"):
        if tail < b" " and job == "tree to string":
            continue  # JSON forbids them

        def respell(data, tail=tail):
            return re.sub(rb"\b(haus|house)\b", lambda word: word[0] + tail, data)

        found = run_in(write_files(job, tmp_path, lambda _, data: respell(data)), JOBS[job])
        assert found.status == 0, found.messages
        output = re.sub(rb"\\u(2028|0085|000b|001c)|\\f", _unescaped, found.output)
        if "explain" in job or job == "terms":  # which pad or quote the words
            assert output.count(b"\n") == clean(job)[1].count(b"\n")
        else:
            assert output == respell(clean(job)[1])


def _unescaped(found):
    return chr(int(found[1] or b"c", 16)).encode()


@pytest.mark.parametrize("job", ["eval", "tune", "train"])
def test_line_separators_shift_no_reference(job, clean, tmp_path):
    def separate(name, data):
        return data.replace(b" is ", " \u2028\x85\x0c is ".encode()) if name == "other-en" else data

    reference = "other-en" if job == "tune" else "en"
    line = JOBS[job].replace("--reference en", f"--reference {reference}")
    for folder, change in (("plain", lambda _, data: data), ("separated", separate)):
        write_files("eval", write_files(job, tmp_path / folder, change), change)
    assert run_in(tmp_path / "separated", line)[:2] == run_in(tmp_path / "plain", line)[:2]


AMBIGUOUS = {
    "save UTF-16 as UTF-8|UTF-16; save it as UTF-8|UTF-8, not UTF-16": (
        lambda data: data.decode().encode("utf-16"),
        FILES,
    ),
    "UTF-16": (lambda data: data.decode().encode("utf-16-be"), FILES),
    "carriage return": (lambda data: data.replace(b"\n", b"\r"), DATA),
    "KenLM binary; give the ARPA file": (
        lambda _: b"mmap lm http://kheafield.com/code format version 5\n\0\0\0\x80?",
        ["lm"],
    ),
    "with a point, not a comma": (
        lambda data: re.sub(rb"(\d)\.(\d)", rb"\1,\2", data),
        [
            "rules",
            "more-rules",
            "lm",
            "weights",
            "joshua.config",
            "table",
            "reordering",
            "moses.ini",
            "old-moses.ini",
            "rule-table",
            "lexical.tsv",
            "binary.tsv",
            "cell.tsv",
            "grammar.pcfg",
            "slf",
            "pairs",
            "lexicon",
            "network",
            "openfst",
            "sentence-weights",
            "kaldi",
        ],
    ),
    "tabs, not commas": (lambda data: data.replace(b"\t", b","), ["binary.tsv", "lexical.tsv"]),
}


@pytest.mark.parametrize("job", JOBS)
def test_an_ambiguous_file_is_refused_by_name_and_cause(job, tmp_path):
    for cause, (change, names) in AMBIGUOUS.items():
        for name in (name for name in files_of(job) if name in names):
            if job == "train" and name in ("markup", "more-rules"):
                continue
            folder = write_files(job, tmp_path)
            (folder / name).write_bytes(change(FILES[name].encode()))
            found = run_in(folder, JOBS[job])
            assert found.status and re.search(cause, found.messages), (name, cause, found)
            assert name in found.messages, found


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_a_compressed_file_that_is_cut_anywhere_is_refused(ending, tmp_path):
    hiero, path = dedux.Spec("hiero"), tmp_path / f"rules.{ending}"
    whole = COMPRESSORS[ending](FILES["rules"].encode())
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(dedux.ModelError, match="the compressed file is cut short"):
            hiero.load(grammar=path)


@pytest.mark.parametrize("job", JOBS)
def test_no_command_takes_a_truncated_gzip_file_for_whole(job, tmp_path):
    for name in (name for name in files_of(job) if name in DATA):
        folder = write_files(job, tmp_path)
        (folder / name).write_bytes(gzip.compress(FILES[name].encode())[:-5])
        found = run_in(folder, JOBS[job])
        assert found.status and f"{name}: the compressed file is cut short" in found.messages


def test_an_arpa_file_that_is_cut_anywhere_or_loses_a_line_is_refused(tmp_path):
    text, path = FILES["lm"].rstrip(), tmp_path / "lm"
    lines = list(filter(None, text.split("\n")))
    lacking = ["\n".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    for damaged in [text[:size] for size in range(len(text))] + lacking:
        path.write_text(damaged)
        with pytest.raises(dedux.ModelError, match=r"lm:\d+: expected"):
            dedux.perplexity(path, ["the house"])


def test_the_name_says_nothing_about_compression(tmp_path):
    (tmp_path / "unpacked.gz").write_text("BZh9 is a word\n")
    assert dedux.word_classes(tmp_path / "unpacked.gz", 1).keys() == {"BZh9", "is", "a", "word"}


def test_python_reads_trees_and_forests_from_pipes(tmp_path):
    def piped(data):
        os.mkfifo(path := tmp_path / str(len(data)))
        Thread(target=path.write_bytes, args=[data], daemon=True).start()
        return path

    rows = b"1\ta\t_\t_\t_\t_\t0\t_\t_\t_\r\n\r\n"
    assert len(list(read_conllu(piped(b"\xef\xbb\xbf" + rows * 999)))) == 999
    write_files("facts", tmp_path)
    forest = dedux.load("cky", facts=tmp_path).chart("das haus").forest
    forest.save(tmp_path / "forest")
    assert dedux.Forest.load(piped((tmp_path / "forest").read_bytes())).value == forest.value


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """A locale with decimal commas, in Latin-1."""
    folder = tmp_path_factory.mktemp("locales")
    build = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"]
    if not shutil.which(build[0]) or subprocess.run(build, capture_output=True).returncode:
        pytest.skip("needs localedef and the sources of the locales")
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE"}


def accented_system(folder):
    for name in [*files_of("markup"), "en"]:
        text = re.sub(r"\b(rules|lm|weights)\b(?!=)", r"\1 é中", FILES[name]).replace(
            "house", "中é"
        )
        renamed = re.sub(r"\b(rules|lm|weights)$", r"\1 é中", name)
        (folder / renamed).write_text(text.replace("F=0.5", f"F=0.5{'0' * 20}"), encoding="utf-8")
    return folder


@pytest.mark.parametrize("locale", ["C", "german"])
def test_any_locale(locale, request, clean, tmp_path):
    chosen = {"LC_ALL": "C"} if locale == "C" else request.getfixturevalue(locale)
    # A program that embeds dedux may well take up the user's locale for numbers too.
    code = "import locale, dedux.cli.main as m; locale.setlocale(locale.LC_ALL, ''); m.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, *JOBS["markup"].split()],
        cwd=accented_system(tmp_path),
        env=os.environ
        | chosen
        | {"PYTHONPATH": str(NATIVE.parent), "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
    )
    assert done.stdout == clean("markup")[1].replace(b"house", "中é".encode()), done.stderr
