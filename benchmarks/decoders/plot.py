"""Mean score against time, with a panel for each model and system."""

from pathlib import Path

lazy from matplotlib import rc_context
lazy from matplotlib.figure import Figure

from benchmarks.decoders.runs import Point

Curves = dict[tuple[str, str], dict[str, list[Point]]]  # by model and system, then by decoder

_STYLES = {"dedux": "o-C3", "Moses2": "s-C0", "cdec": "^-C2", "hand-written C": "x--C7"}
SHOWN_BELOW_BEST = 0.1


def draw(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(9, 6.4), layout="constrained")
    for place, ((model, system), by_decoder) in enumerate(sorted(curves.items()), 1):
        axes = figure.add_subplot(2, 2, place, xscale="log", title=f"{model}, {system}")
        for decoder, points in by_decoder.items():
            times, scores = [p.seconds for p in points], [p.score for p in points]
            axes.plot(times, scores, _STYLES[decoder], label=decoder, markersize=4)
        best = max(p.score for points in by_decoder.values() for p in points)
        axes.set_ylim(best - SHOWN_BELOW_BEST, best + SHOWN_BELOW_BEST / 20)
        axes.set(xlabel="CPU seconds, loading apart", ylabel="mean score")
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "dedux"}):
        figure.savefig(path, metadata={"Date": None})
