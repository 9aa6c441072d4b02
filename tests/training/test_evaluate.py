import json
import random

import pytest
import sacrebleu

from dedux import ModelError, OptionError
from dedux.training.error_rate import alignment_error_rate
from dedux.training.evaluate import evaluate


def damaged(lines, rate, seed):
    rng = random.Random(seed)
    return [" ".join("x" if rng.random() < rate else w for w in line.split()) for line in lines]


REFERENCE = [" ".join(random.Random(n).choices("abcdefgh", k=12)) + "." for n in range(40)]
GOOD, ALIKE, BAD = (damaged(REFERENCE, *how) for how in ((0.1, 1), (0.1, 2), (0.5, 3)))


def test_scores_are_sacrebleus():
    references = [REFERENCE, ALIKE]
    scores = evaluate(GOOD, references, ["bleu", "chrf", "ter"])
    peers = (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf, sacrebleu.corpus_ter)
    assert [s.score for s in scores] == [peer(GOOD, references).score for peer in peers]
    assert scores[0].signature.startswith("nrefs:2|case:mixed|eff:no|tok:13a|")


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_only_a_real_difference_is_significant(test):
    systems = {"good": GOOD, "same": GOOD, "alike": ALIKE, "bad": BAD}
    good, same, alike, bad = evaluate(systems, REFERENCE, "bleu", test=test, samples=300)
    assert (good.p_value, same.p_value) == (None, 1)
    assert bad.p_value < 0.01 < 0.05 < alike.p_value


def test_mistakes():
    with pytest.raises(ModelError, match=r"has 39 lines, but .* has 40"):
        evaluate(GOOD[1:], REFERENCE)
    with pytest.raises(ModelError, match="no lines"):
        evaluate([], [])
    with pytest.raises(OptionError, match="--metric must be one of"):
        evaluate(GOOD, REFERENCE, "meteor")
    with pytest.raises(ModelError, match=r":2: expected a link"):
        alignment_error_rate(["0-0", "0:1"], ["0-0", "0-1"])
    with pytest.raises(ModelError, match=r"has 1 sentences, but .* has 2"):
        alignment_error_rate(["0-0"], ["0-0", "0-1"])


@pytest.mark.parametrize(
    ("gold", "options"),
    [
        (["0-0 1?2 2-1", "0-1"], {}),
        (["1-1 3p2 2-3", "2-1"], {"gold_base": 1, "gold_reversed": True}),
        (["0001 1 1 S", "0001 2 3 P", "0001 3 2", "0001 0 2 S", "0002 1 2 S 0.9"], {}),
    ],
)
def test_error_rate_by_hand(gold, options):
    score = alignment_error_rate(["0-0 1-2 2-2", "0-1"], gold, **options)
    assert (score.precision, score.warning) == (75, "")
    assert (score.error_rate, score.recall) == pytest.approx((100 * (1 - 5 / 7), 200 / 3))


def test_a_likelier_numbering_is_pointed_out():
    assert "0.00 with --gold-base 1 and with " in alignment_error_rate(["0-1"], ["2-1"]).warning


def test_the_two_forms_of_the_hansards_trial_links_agree(shared):
    folder = shared / "hansards-alignment"
    score = alignment_error_rate(folder / "trial.pharaoh", folder / "trial.wa", gold_reversed=True)
    assert (score.error_rate, score.links) == (0, 338 + 1446)


def test_command(command, tmp_path):
    for name, lines in {"ref": REFERENCE, "good": GOOD, "bad": BAD}.items():
        (tmp_path / name).write_text("\n".join(lines))
    done = command("eval", "--reference", "ref", "--json", stdin="\n".join(GOOD), cwd=tmp_path)
    bleu = sacrebleu.corpus_bleu(GOOD, [REFERENCE]).score
    assert json.loads(done.stdout.splitlines()[0])["score"] == bleu
    done = command("eval", "good", "bad", "--reference", "ref", "--samples", 99, cwd=tmp_path)
    assert done.stdout.splitlines()[1].startswith(f"good    {bleu:.2f} ± ")
    assert done.stdout.splitlines()[2].endswith("(p = 0.0100)*")
