import pytest

import dedux
from examples import parallel_treebank as treebank
from examples.word_forms import WordForms


def write(path, *sentences):
    rows = (
        "".join(
            f"{n}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, (form, head) in enumerate(x, 1)
        )
        for x in sentences
    )
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


def test_a_word_is_one_lower_case_token(tmp_path):
    (tree,) = treebank.read_trees(write(tmp_path / "x", [("İzmir", 0), ("10 000", 1)]))
    assert [(w.form, w.lemma, w.head) for w in tree.words] == [
        ("izmir", "izmir", -1),
        ("10_000", "10_000", 0),
    ]


@pytest.mark.parametrize("heads", [(0, 0, 1), (0, 3, 2), (2, 3, 1), ("_", "_", "_")])
def test_a_sentence_that_is_no_tree_is_refused(tmp_path, heads):
    path = write(tmp_path / "x", [("a", 0)], list(zip("abc", heads, strict=True)))
    with pytest.raises(dedux.ModelError, match="x: sentence 2 is no tree"):
        treebank.read_trees(path)


def test_both_sides_must_be_there_and_as_long(tmp_path):
    write(tmp_path / "de_x.conllu", [("a", 0)], [("b", 0)])
    with pytest.raises(dedux.ModelError, match=r"en_x\.conllu"):
        treebank.read_pairs(tmp_path, "x", "de", "en")
    write(tmp_path / "en_x.conllu", [("a", 0)])
    with pytest.raises(dedux.ModelError, match=r"has 2 sentences, but .* has 1"):
        treebank.read_pairs(tmp_path, "x", "de", "en")


def test_an_unseen_form_follows_vowel_harmony():
    forms = WordForms(treebank.read_atis(treebank.SAMPLE).train.target)
    ablative = "PROPN+Case=Abl+Number=Sing"
    guesses = [forms.best(city, ablative) for city in ("london", "exeter", "texas")]
    assert guesses == ["london'dan", "exeter'den", "texas'tan"]
