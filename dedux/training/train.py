"""From a bitext to a folder of tuned translation systems."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from dedux.errors import ModelError, OptionError
from dedux.formats.files import read_chunks
from dedux.formats.weights import format_weights
from dedux.runtime.spreading import Scheduler, check_scheduler
from dedux.runtime.threads import thread_count
from dedux.spec import Spec
from dedux.training import align, folder
from dedux.training.bitext import MAX_LENGTH, read_bitext
from dedux.training.classes import as_classes, check_class_count, word_classes, write_classes
from dedux.training.corpora import Corpora, read_corpora
from dedux.training.extraction import PRESETS, Settings
from dedux.training.extraction.building import index_lines
from dedux.training.extraction.settings import choose_settings
from dedux.training.first_weights import first_weights
from dedux.training.folder import Manifest, System
from dedux.training.lm import check_order, estimate_lm
from dedux.training.output import open_output, write_lines
from dedux.training.progress import Progress
from dedux.training.raw import RawText
from dedux.training.steps import Steps, digest_lines, open_steps
from dedux.training.text import Lines, name_of, read_parallel, read_sentences
from dedux.training.tune import Tuning, tune

SYSTEMS = ("hiero", "phrase")
ORDER = 5
ITERATIONS = 4  # of tuning, which starts from good weights
CLASSES, CLASS_ORDER, CLASS_PRUNING = (50, 200), 6, (0, 0, 0, 1)
# Rules with few unaligned words translate better, though their error rate is higher.
ALIGNING = align.Settings(method="grow-diag-final-and", unaligned=0.01)
LINKS, LM = "alignment.txt", "lm.arpa"


def train(
    source: Lines,
    target: Lines,
    out: str | os.PathLike[str],
    dev_source: Lines | None = None,
    dev_target: Lines | Sequence[Lines] | None = None,
    *,
    systems: Sequence[str | os.PathLike[str]] = SYSTEMS,
    alignment: Lines | None = None,
    monolingual: Lines | Sequence[Lines] | None = None,
    order: int = ORDER,
    lm: str | os.PathLike[str] | None = None,
    classes: Sequence[int] = CLASSES,
    max_length: int = MAX_LENGTH,
    raw: bool = False,
    source_language: str | None = None,
    target_language: str | None = None,
    lowercase: bool = False,
    extraction: Mapping[str, Any] | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: bool = False,
    **tuning: Any,
) -> Manifest:
    """Aligns, indexes, estimates a language model and tunes each of the specs in `systems`.

    `extraction` changes fields of the extractor's Settings, and the other keywords are `tune`'s.
    Steps that an earlier call finished are skipped, unless what they depend on has changed.
    """
    shown, settings = Progress(progress), Tuning.of({"iterations": ITERATIONS} | tuning)
    check_order(order)
    for count in classes:
        check_class_count(count)
    if lm is not None and not Path(lm).exists():
        raise ModelError(f"{lm}: no such file")
    thread_count(threads)  # which checks it
    check_scheduler(scheduler)
    specs = _read_specs(systems, extraction or {})
    if not raw and (source_language or target_language or lowercase):
        raise OptionError("--source-language, --target-language and --lowercase need --raw")
    languages = [
        _language(given, file, side)
        for given, file, side in (
            (source_language, source, "source"),
            (target_language, target, "target"),
        )
        if raw
    ]
    text = RawText(languages) if raw else None
    corpora = read_corpora(source, target, dev_source, dev_target, monolingual, alignment)
    if text:
        shown.say("tokenising")
        corpora = corpora.tokenized(text, lowercase, shown)
    dev_size, corpora = len(corpora.dev_source), corpora.usable_dev(max_length)
    shown.say(
        f"{len(corpora.dev_source)} dev pairs"
        + ", held out of the bitext" * (dev_source is None)
        + f"; skipped {dev_size - len(corpora.dev_source)} empty or overlong"
        * (dev_size > len(corpora.dev_source))
    )

    path = Path(out)
    with open_steps(path, shown) as steps:
        _index(
            steps, corpora, name_of(alignment or (), "the links"), max_length, threads, scheduler
        )
        lines = [line for line in corpora.target + corpora.monolingual if line.strip()]
        models = [_word_model(steps, lines, order, lm)]
        models += [_class_model(steps, lines, count) for count in dict.fromkeys(classes)]
        manifest = Manifest(models, {}, languages or None)
        for name, (spec, rules) in specs.items():
            manifest.systems[name] = System(asdict(rules))
            score = _tune(steps, manifest, name, spec, corpora, settings, threads, scheduler)
            manifest.systems[name] = replace(manifest.systems[name], dev_score=score)
        if text:
            folder.write_json(path / folder.CASING, text.casing)
        manifest.save(path)
    for name, system in manifest.systems.items():
        shown.say(f"{name}: dev {system.dev_score}")
    return manifest


def _read_specs(
    systems: Sequence[str | os.PathLike[str]], extraction: Mapping[str, Any]
) -> dict[str, tuple[Spec, Settings]]:
    specs = {}
    for spec in map(Spec, [systems] if isinstance(systems, str | os.PathLike) else systems):
        name, has_gaps = folder.system_name(spec.interface), folder.reads_gaps(spec.interface)
        if name in specs:
            raise OptionError(f"two systems are named {name}")
        rules = PRESETS["hiero" if has_gaps else "phrase"]
        if not has_gaps:
            orients = folder.input_of(spec.interface, "reordering")
            rules = replace(rules, reordering="phrase" if orients else None)
        specs[name] = spec, choose_settings(rules, extraction)
    if not specs:
        raise OptionError("give at least one system to train")
    return specs


def _language(given: str | None, file: Lines, side: str) -> str:
    suffix = re.search(r"\.([a-z]{2})(\.gz|\.bz2|\.xz|\.zst)?$", name_of(file, ""))
    if given:
        return given
    if suffix is None or suffix[1] in ("gz", "xz"):
        raise OptionError(f"--raw needs --{side}-language, or a file name such as train.de")
    return suffix[1]


def _index(
    steps: Steps,
    corpora: Corpora,
    links_name: str,
    max_length: int,
    threads: int | None,
    scheduler: Scheduler,
) -> None:
    needs = (digest_lines(corpora.source), digest_lines(corpora.target), max_length)
    settings = replace(ALIGNING, max_length=max_length)

    def align_words(_: Path) -> None:
        bitext = read_bitext(corpora.source, corpora.target, max_length)
        if not len(bitext):
            raise ModelError(f"there is nothing to train on: {bitext.summary()}")
        found = align.align_bitext(
            bitext, settings, threads, steps.details.say, scheduler=scheduler
        )
        write_lines(steps.folder / LINKS, found.lines())

    if (links := corpora.links) is None:
        steps.run("aligning", [LINKS], (needs, settings), align_words)
        links, links_name = read_sentences(steps.folder / LINKS), str(steps.folder / LINKS)

    def index(_: Path) -> None:
        lines = read_parallel(corpora.source, corpora.target, links)
        built = index_lines(lines, (links_name, ""), max_length, steps.folder / folder.INDEX)
        steps.details.say(built.summary())

    steps.run("indexing", [folder.INDEX], (needs, digest_lines(links)), index)


def _word_model(
    steps: Steps, lines: list[str], order: int, given: str | os.PathLike[str] | None
) -> dict[str, str]:
    def estimate(_: Path) -> None:
        steps.details.say(estimate_lm(lines, steps.folder / LM, order).summary())

    def copy(_: Path) -> None:
        with open_output(steps.folder / LM) as file:
            file.writelines(read_chunks(Path(given or "")))

    if given is None:
        steps.run("language model", [LM], (digest_lines(lines), order), estimate)
    else:  # every time, since only reading the file could tell whether it has changed
        steps.run("language model", [LM], time.time(), copy)
    return {"path": LM}


def _class_model(steps: Steps, lines: list[str], count: int) -> dict[str, str]:
    classes, lm = f"classes{count}.txt", f"classes{count}.arpa"

    def estimate(_: Path) -> None:
        write_classes(steps.folder / classes, word_classes(lines, count))
        text = as_classes(lines, steps.folder / classes)
        ngrams = estimate_lm(text, steps.folder / lm, CLASS_ORDER, CLASS_PRUNING).ngrams
        steps.details.say(f"{sum(ngrams)} n-grams")

    needs = (digest_lines(lines), CLASS_ORDER, CLASS_PRUNING)
    steps.run(f"language model of {count} word classes", [classes, lm], needs, estimate)
    return {"path": lm, "name": f"Classes{count}", "classes": classes}


def _tune(
    steps: Steps,
    manifest: Manifest,
    name: str,
    spec: Spec,
    corpora: Corpora,
    settings: Tuning,
    threads: int | None,
    scheduler: Scheduler,
) -> str:
    def work(checkpoints: Path) -> str:
        options = manifest.options(steps.folder, name, spec.interface)
        weights = first_weights(spec.interface, manifest.language_models)
        tuned = tune(
            spec.load(**options, weights=weights, input_format="text"),
            corpora.dev_source,
            corpora.dev_targets,
            threads=threads,
            scheduler=scheduler,
            checkpoints=checkpoints,
            progress=steps.details,
            **asdict(settings),
        )
        with open_output(steps.folder / f"{name}.weights") as file:
            file.write(format_weights(tuned.weights))
        return f"{tuned.metric} {tuned.score:.2f}"

    files = [folder.INDEX, *(model["path"] for model in manifest.language_models)]
    needs = (
        list(map(steps.digest, files)),
        list(map(digest_lines, [corpora.dev_source, *corpora.dev_targets])),
        (spec.source.text, manifest.systems[name], settings),
    )
    return str(steps.run(f"tuning {name}", [f"{name}.weights"], needs, work))
