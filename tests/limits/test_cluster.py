"""A scheduler and two workers, as processes on loopback, give what one machine does."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from queue import Queue

import numpy as np
import pytest
from troubles import DUCK, LONG_RANGE, PATIENCE, ROOT, finished

import dedux
from dedux.locations import GRAMMARS
from dedux.training.extraction import Extractor, build_index
from dedux.training.text import read_sentences

distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")

SCHEDULER = """
import asyncio, distributed
async def main():
    async with distributed.Scheduler(
        host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0"
    ) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()
asyncio.run(main())
"""
WORKER = """
import asyncio, distributed, sys
async def main():
    async with distributed.Worker(
        sys.argv[1], host="127.0.0.1", nthreads=2, dashboard=False, dashboard_address="127.0.0.1:0"
    ) as worker:
        await worker.finished()
asyncio.run(main())
"""
QUIET = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
}
CHINESE = read_sentences(GRAMMARS / "zh-en/input.txt")
BITEXT = [read_sentences(GRAMMARS / f"de-en/train.{side}")[:60] for side in ("de", "en")]


@contextmanager
def process(code, folder, *args):
    environment = os.environ | QUIET | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)}
    with (folder / "log").open("a") as log:
        command = [sys.executable, "-c", code, *args]
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        ) as running:
            try:
                yield running
            finally:
                running.kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client, and the workers' processes."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        address = stack.enter_context(process(SCHEDULER, folder)).stdout.readline().strip()
        workers = [stack.enter_context(process(WORKER, folder, address)) for _ in range(2)]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, PATIENCE)
        yield client, workers


@pytest.fixture
def client(cluster):
    return cluster[0]


def test_the_work_is_done_by_the_workers(cluster):
    client, workers = cluster
    model = dedux.load("cky", facts=GRAMMARS / "duck")
    found = model.map_charts(lambda _: os.getpid(), ["I duck"] * 20, scheduler=client)
    assert set(found) <= {worker.pid for worker in workers}


def test_the_command_prints_the_same(client, tmp_path):
    shutil.copytree(GRAMMARS / "duck", tmp_path / "duck")
    text = "I saw her duck\n\nduck \0\nI duck\nI saw her duck duck\n"
    flags = ("--facts", "duck", "--json", "--show-forest", "--show-tree", "--max-input-length", 4)
    local, spread = (
        finished(*DUCK[:2], *flags, *more, given=text, cwd=tmp_path)
        for more in ((), ("--scheduler", client.scheduler.address))
    )
    assert spread == local
    assert (local[0], "forest" in json.loads(local[1].split("\n")[0])) == (1, True)


def test_updates_options_and_files_that_inputs_name(client, monkeypatch):
    monkeypatch.chdir(GRAMMARS)
    model = dedux.load("hiero", config="zh-en/cdec.ini")
    inputs = [*CHINESE, '<seg id="9" grammar="ja-en/grammar.scfg"> hako </seg>', "((('bad"] * 3
    seen = []
    for weights in (model.weights, model.weights | {"Translation": -3}):
        model.update(weights=weights)
        seen.append(list(model.run_many(inputs, k_best=5)))
        assert list(model.run_many(inputs, scheduler=client, k_best=5)) == seen[-1]
    assert seen[0] != seen[1]


def test_a_caller_who_waits_gets_an_answer(client, troubled):
    questions = Queue()
    results = troubled.run_many(iter(questions.get, None), scheduler=client, max_seconds=0.01)
    for n in (3, 4):
        questions.put({"count": [[n]]})
        assert next(results).value == n
    questions.put(LONG_RANGE)
    questions.put(None)
    assert ["--max-seconds" in result.error for result in results] == [True]


def test_a_failing_stream_first_gives_what_came_before(client, troubled):
    stream = ({"count": [[6 // n]]} for n in (3, 2, 0))
    results = troubled.run_many(stream, scheduler=client)
    assert [result.value for result in islice(results, 2)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


@pytest.mark.parametrize("options", [{}, {"without_passes": "kernel"}], ids=["tied", "one by one"])
def test_em(client, options):
    def learn(scheduler):
        model = dedux.load("hmm", facts=GRAMMARS / "hmm", semiring="inside")
        words = sorted({word for _, word in model.facts("emission").rows})
        rng = np.random.default_rng(0)
        corpus = [" ".join(rng.choice(words, rng.integers(1, 9))) for _ in range(40)]
        patterns = ["emission(S, _)", "transition(S, _)"]
        steps = dedux.em(model, corpus, patterns, 2, scheduler=scheduler, **options)
        return [x.log_likelihood for x in steps], model.facts("emission").weights.tolist()

    assert learn(client) == learn(None)


def test_alignment(client, tmp_path):
    def align(scheduler, folder):
        links = dedux.align(*BITEXT, models="ibm1:1,hmm:1", scheduler=scheduler, save=folder)
        return list(links.lines()), {path.name: path.read_bytes() for path in folder.glob("*/*")}

    local = align(None, tmp_path / "local")
    assert all(local) and align(client, tmp_path / "spread") == local


def test_tuning_with_rules_extracted_on_demand(client, tmp_path):
    links = [" ".join(f"{i}-{i}" for i in range(3))] * len(BITEXT[0])
    index = build_index(*BITEXT, links, tmp_path / "index")

    def tune(scheduler):
        extractor = Extractor(index, user_features={"One": lambda rules: np.ones(len(rules))})
        model = dedux.load("hiero", grammar=extractor)
        dev = [side[:6] for side in BITEXT]
        return dedux.tune(model, *dev, iterations=1, k_best=10, method="mira", scheduler=scheduler)

    local = tune(None)
    assert tune(client) == local
    assert "One" in local.history[1].weights


def test_files_that_are_not_what_was_loaded(client, tmp_path):
    from dedux.cluster.parcels import pack

    folder = shutil.copytree(GRAMMARS / "duck", tmp_path / "duck")
    model, path = dedux.load("cky", facts=folder), folder / "binary.tsv"
    late, sent = dedux.load("cky", facts=folder), pack(model._job({}))
    path.write_text(path.read_text().replace("0.4", "0.3"))
    with pytest.raises(dedux.ModelError, match="changed since the model was loaded"):
        list(late.run_many(["I duck"], scheduler=client))
    with pytest.raises(dedux.ModelError, match="has a different file"):
        list(model.run_many(["I duck"], scheduler=client))
    latest = dedux.load("cky", facts=folder)
    path.unlink()
    with pytest.raises(dedux.ModelError, match="the same paths"):
        sent.open()
    with pytest.raises(dedux.OptionError, match="need a file that they can open"):
        list(latest.run_many(["I duck"], scheduler=client))


def test_a_bad_address(troubled):
    with pytest.raises(dedux.OptionError, match="takes an address"):
        troubled.run_many([{}], scheduler="")
    with pytest.raises(dedux.ClusterError, match="nonsense"):
        list(troubled.run_many([{}], scheduler="nonsense://127.0.0.1"))


def test_a_worker_dies_in_the_middle_of_its_batch(cluster, tmp_path):
    """It comes last, since it leaves one worker."""
    client, workers = cluster
    model, victim = dedux.load("cky", facts=GRAMMARS / "duck"), tmp_path / "victim"
    inputs = [f"I saw her duck{' I' * n}" for n in range(100)]
    middling = len(model.chart(inputs[50]).given.wire)

    def describe(chart):
        """The first to meet a long input stays at work on it."""
        with suppress(FileExistsError):
            if len(chart.given.wire) > middling:
                victim.symlink_to(str(os.getpid()))
                time.sleep(3600)
        return chart.value, len(chart.given.wire)

    with ThreadPoolExecutor(1) as pool:
        results = pool.submit(list, model.map_charts(describe, inputs, scheduler=client))
        while not (victim.is_symlink() or results.done()):
            time.sleep(0.01)
        assert not results.done(), results.result()
        (doomed,) = (worker for worker in workers if str(worker.pid) == os.readlink(victim))
        doomed.kill()
        assert results.result(PATIENCE) == list(model.map_charts(describe, inputs))
    assert len(client.nthreads()) == 1
