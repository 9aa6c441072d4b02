"""One row of dedux beside the C program and the peers, with every answer checked."""

from pathlib import Path

from benchmarks.measure import MeasureError
from benchmarks.programs.markdown import duration, rounded
from benchmarks.programs.workload import Figure, Missing, Peer, Workload, agree


def _beside(ours: Figure, name: str, theirs: Figure) -> str:
    if not agree(ours.answer, theirs.answer):
        raise MeasureError(f"dedux answers {ours.answer}, but {name} answers {theirs.answer}")
    return duration(theirs.seconds) + (f" ({theirs.note})" if theirs.note else "")


def _c_cells(workload: Workload, shared: Path, ours: Figure) -> list[str]:
    if not workload.c:
        return ["", ""]
    try:
        theirs = workload.c(shared, workload.size)
    except Missing:
        return ["missing", ""]
    return [_beside(ours, "C", theirs), rounded(ours.seconds / theirs.seconds)]


def _peer_cells(workload: Workload, shared: Path, ours: Figure, peer: Peer) -> tuple[str, str]:
    try:
        theirs = peer.measure(shared, peer.size or workload.size)
    except Missing:
        return f"{peer.name} missing", "n/a"
    remark = ""
    if peer.size:
        ours = workload.prepare(shared, peer.size).measure(0.3)
        remark = f" at {peer.size:,} {workload.unit}, where dedux takes {duration(ours.seconds)}"
    cell = f"{peer.name} {_beside(ours, peer.name, theirs)}{remark}"
    return cell, rounded(theirs.seconds / ours.seconds)


def compare(workload: Workload, shared: Path, with_peers: bool) -> list[str]:
    job = workload.prepare(shared, workload.size)
    ours = job.measure()
    size = f"{workload.size:,} {workload.unit}" if workload.size else f"{job.instances} sentences"
    cells = [workload.title, size, duration(ours.seconds), *_c_cells(workload, shared, ours)]
    if with_peers:
        peers = [_peer_cells(workload, shared, ours, peer) for peer in workload.peers]
        cells += ["; ".join(peer[column] for peer in peers) for column in (0, 1)]
    return cells
