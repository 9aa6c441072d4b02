"""Load a model once and run many inputs: `python examples/python/translate.py`."""

from pathlib import Path

import dedux

folder = Path(__file__).resolve().parents[2] / "grammars" / "zh-en"
model = dedux.load("hiero", config=folder / "cdec.ini")

# Many inputs run on threads, and their results come back in order.
for result in model.run_many((folder / "input.txt").read_text(encoding="utf-8").splitlines()):
    print(result.output)

# Options such as k_best and semiring may change from one call to the next.
for derivation in model.run("Aozhou shi", k_best=2, unique_k_best=True).derivations:
    print(f"{derivation.score:.2f} {derivation.output} {derivation.features['Translation']}")
print(model.run("Aozhou shi", semiring="count").value, "derivations")
