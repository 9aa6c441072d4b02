"""torch-struct, in doubles like every other program here."""

from pathlib import Path
from typing import Any

from benchmarks.programs import inputs
from benchmarks.programs.peers.libraries import require
from benchmarks.programs.workload import Answer, Figure, Job

BATCH = 8


def _modules() -> tuple[Any, Any]:
    torch = require("torch")
    torch.set_num_threads(1)
    torch.set_default_dtype(torch.float64)
    return torch, require("torch_struct")


def pcfg(_: Path, words: int) -> Figure:
    torch, structs = _modules()
    rule, root, tag = (torch.tensor(array)[None] for array in inputs.pcfg(words))

    def call() -> Answer:
        log_z, (tags, rules, roots, _) = structs.CKY().logpartition((tag, rule, root))
        marginals = torch.autograd.grad(log_z.sum(), (tags, rules, roots))
        return log_z.item(), marginals[0][0, 0, 3, 5].item()

    return Job(call).measure()


def eisner(_: Path, words: int) -> Figure:
    torch, structs = _modules()
    scores = torch.tensor(inputs.arcs(words)).repeat(BATCH, 1, 1).requires_grad_()

    def call() -> Answer:
        log_z = structs.DepTree().sum(scores)
        (marginals,) = torch.autograd.grad(log_z.sum(), scores)
        return log_z[0].item(), marginals[0, 3, 5].item(), marginals[0].sum().item()

    figure = Job(call, BATCH).measure()
    return Figure(figure.seconds, figure.answer, f"in a batch of {BATCH}")
