"""Facts share what they can, and must still come back exactly."""

import math
import random

import pytest

import dedux

SPEC = "model a(n: int).\ngoal <- a(_)."


@pytest.mark.parametrize("width", [1, 7, 16, 17, 3000])
def test_features_and_weights_come_back_as_they_were(tmp_path, folder, width):
    generator, rows, names = random.Random(width), [], []
    common = [0.0, 1.0, 0.1, 5e-324, -1.5]
    for _ in range(80000 // width):
        if not names or generator.random() < 0.1:
            names = [f"f{n}" for n in range(generator.randrange(2), width)]
        features = {x: generator.choice([*common, generator.uniform(-1, 1)]) for x in names}
        rows.append((generator.randrange(2), generator.choice([None, 0.25]), features))
    lines = [
        f"{n}\t{weight or ''} {' '.join(f'{name}={x!r}' for name, x in features.items())}\n"
        for n, weight, features in rows * 2
    ]
    (tmp_path / "a.tsv").write_text("".join(lines))
    weights = {f"f{n}": generator.uniform(-1, 1) for n in range(width)}
    model = dedux.compile(SPEC).load(a=tmp_path / "a.tsv", weights=weights)

    listed = model._loaded.store.list_facts(0)
    found = [
        (args[0], dict(zip(x[::2], x[1::2], strict=True)))
        for args, x in zip(listed[::2], listed[1::2], strict=True)
    ]
    assert found == [(n, features) for n, _, features in rows * 2]
    best = max(
        math.log(weight or 1) + sum(weights[name] * x for name, x in features.items())
        for _, weight, features in rows
    )
    assert model.run().value == pytest.approx(best, abs=1e-9)
