"""The pages, in a browser. With DEDUX_SCREENSHOTS=DIR, each leaves a picture of itself there."""

import os
import shutil
from pathlib import Path

import pytest

import dedux

GRAMMARS = Path(__file__).parents[2] / "grammars"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FORTY_WORDS = "Aozhou shi yu Beihan you bangjiao de shaoshu guojia zhiyi " * 4
HOSTILE = ["<script>window.ran=1</script>", "&amp;", "</script>", '"><img/onerror=window.ran=1>']

# Pairs of upright labels in a visible picture that overlap, and labels that stick out of one.
ILLEGIBLE = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")].filter(() => frame.width);
  const box = (x) => x.getBoundingClientRect();
  const outside = labels.filter((x) => box(x).left < frame.left - 1 || box(x).top < frame.top - 1
    || box(x).right > frame.right + 1 || box(x).bottom > frame.bottom + 1);
  const upright = labels.filter((x) => !x.hasAttribute("transform")).map((x) => [x, box(x)]);
  const clashes = upright.filter(([, a], i) => upright.slice(0, i).some(([, b]) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3));
  return [...outside, ...clashes.map(([x]) => x)].map((x) => x.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not CHROMIUM:
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def show(browser, tmp_path, request):
    page, trouble = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda asked: asked.url.startswith("file:") or trouble.append(asked.url))

    def open_page(html):
        (path := tmp_path / "page.html").write_text(html, "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    if folder := os.environ.get("DEDUX_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.name}.png", full_page=True)
    assert trouble == []
    assert page.evaluate("window.ran") is None
    page.close()


def cell(page, title):
    return page.locator(".cell:visible").filter(has_text=title)


def texts(page, selector):
    return page.locator(f"{selector} >> visible=true").all_text_contents()


def test_a_click_on_a_cell_shows_its_items_and_their_proofs(show, duck):
    page = show(dedux.html_page(duck, ["I saw her duck"]))
    cell(page, "2 to 4").click()
    assert texts(page, ".details > .step > summary code") == [
        'span("NP", 2, 4)',
        'span("S", 2, 4)',
        'span("ROOT", 2, 4)',
    ]
    rival = 0.2 * 0.2 * 0.3 / (0.2 * 0.2 * 0.3 + 0.5 * 0.4)
    assert texts(page, ".marginal") == [f"{1 - rival:.3g}", f"{rival:.3g}", "unused"]
    assert 'span("VP", 3, 4)' not in texts(page, ".details code")
    page.get_by_text('span("S", 2, 4)').click()
    page.get_by_text('span("VP", 3, 4)').click()
    page.get_by_text('lexical("VP", "duck")').wait_for()


def test_cells_are_shaded_by_marginal(show, duck):
    page = show(dedux.html_page(duck, ["I saw her duck"]))
    lightness = [
        int(cell(page, title).locator("rect").get_attribute("fill").split()[-1].rstrip("%)"))
        for title in ("0 to 4", "2 to 4")
    ]
    assert lightness[0] < lightness[1]


def test_a_click_on_a_derivation_shows_its_tree(show, duck):
    page = show(dedux.html_page(duck, ["I her duck", "I saw her duck"]))
    assert "a gap in the grammar" in page.locator(".problem").text_content()
    page.locator("#inputs").select_option(index=1)
    assert "Det" in texts(page, ".figures text")
    page.locator(".derivations tbody tr").nth(1).click()
    assert "Det" not in texts(page, ".figures text")
    assert texts(page, ".output") == ["(ROOT (S (NP I) (VP (V saw) (S (NP her) (VP duck)))))"]


def test_the_lattice_shows_each_derivations_path(show):
    folder = GRAMMARS / "ar-en"
    model = dedux.load(
        "hiero",
        grammar=[folder / "grammar.scfg", folder / "travel.scfg"],
        weights=folder / "weights",
        input_format="confusion",
    )
    network = "saafara 1\nal-ra'iisu 0.9 *EPS* 0.1\n'ala 0.6 'ila 0.4\nBaghdad 1"
    page = show(dedux.html_page(model, [network]))
    assert set(texts(page, ".arc.chosen text")) == {"saafara", "al-ra'iisu", "'ila", "Baghdad"}
    page.locator(".derivations tbody tr").filter(has_text="on Baghdad").first.click()
    assert set(texts(page, ".arc.chosen text")) == {"saafara", "al-ra'iisu", "'ala", "Baghdad"}


def test_forty_words_of_translation(show, chinese):
    best = chinese.run(FORTY_WORDS, show_alignment=True).derivations[0]
    page = show(dedux.html_page(chinese, [FORTY_WORDS], k_best=3))

    def downwards(side):
        words = page.locator(f".figures:visible .{side} .word")
        placed = words.evaluate_all("all => all.map((x) => [x.getBBox().y, x.textContent])")
        return [word for _, word in sorted(placed)]

    assert (downwards("source"), downwards("target")) == (FORTY_WORDS.split(), best.output.split())
    links = page.locator(".figures:visible [data-link]").evaluate_all(
        "x => x.map((y) => y.dataset.link)"
    )
    assert links == [f"{i}-{k}" for i, k in best.alignment]
    row = dict(zip(texts(page, "thead th"), texts(page, "[aria-selected=true] td"), strict=True))
    assert float(row["LanguageModel"]) == pytest.approx(best.features["LanguageModel"], rel=1e-5)
    cell(page, "32 to 36").click()
    assert texts(page, ".details h3") == ["32 to 36: yu Beihan you bangjiao"]
    assert page.evaluate(ILLEGIBLE) == []
    assert page.evaluate("[...document.querySelectorAll('svg')].every((x) => x.clientWidth < 1350)")


def test_forty_words_of_parsing(show, duck):
    page = show(dedux.html_page(duck, ["I saw " * 19 + "her duck"], k_best=1))
    assert len(texts(page, ".figures .word")) == 40
    assert page.evaluate(ILLEGIBLE) == []
    assert page.evaluate("[...document.querySelectorAll('svg')].every((x) => x.clientWidth < 1350)")


def test_hostile_words_stay_text(show, chinese):
    page = show(dedux.html_page(chinese, [" ".join([*HOSTILE, "\\input", "\udcff"]), "shi"]))
    assert texts(page, "h1") == [" ".join([*HOSTILE, "\\input", "\ufffd"])]
    assert set(HOSTILE) < set(texts(page, ".source .word"))
    cell(page, "0 to 1").click()
    assert texts(page, ".details h3") == [f"0 to 1: {HOSTILE[0]}"]
    assert page.locator("img").count() == 0


def test_a_notebook(show, chinese):
    sentence = f"Aozhou shi {HOSTILE[0]}"
    shown = [
        dedux.compile(f'goal <- 1 < 2 yields "{HOSTILE[0]}".'),
        chinese.run(sentence, show_tree=True, show_alignment=True).derivations[0],
        chinese.run(sentence, k_best=2),
        chinese.chart(sentence),
    ]
    page = show(
        "".join(f"<div class='cell{i}'>{x._repr_html_()}</div>" for i, x in enumerate(shown))
    )
    assert f'yields "{HOSTILE[0]}".' in page.locator(".cell0").text_content()
    assert HOSTILE[0] in texts(page, ".cell1 .target .word")
    assert page.locator(".cell2 tr").count() == 3
    frame = page.frame_locator("iframe")
    cell(frame, "0 to 2").click()
    assert frame.locator(".details h3").text_content() == "0 to 2: Aozhou shi"


def test_two_systems(show, command, tmp_path):
    files = {
        "reference": "the cat sat down\na dog ran off\nwe saw <script> there\n",
        "first": "the cat sat down\na hound ran off\nwe saw <script> there\n",
        "<b>second": "the cat lay down\na dog ran off\nwe saw <script> there\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = ["--reference", "reference", "--tokenize", "none", "--html", "out.html"]
    assert command("eval", "first", "<b>second", *flags, cwd=tmp_path).returncode == 0
    page = show((tmp_path / "out.html").read_text("utf-8"))

    def sentences():
        return texts(page, "#sentences tr:first-child > th")

    assert texts(page, ".scores td.text") == ["first", "<b>second"]
    assert texts(page, ".ngram span") == ["sat", "hound", "dog", "lay"]
    assert (texts(page, "#sentences .win"), texts(page, "#sentences .loss")) == (
        ["sat", "dog"],
        ["lay", "hound"],
    )
    assert "we saw <script> there" in texts(page, "#sentences td")
    page.locator("#order").select_option(label="B's best first")
    assert sentences() == ["2", "3", "1"]
    page.get_by_role("button", name="2").click()
    page.locator(".ngram:visible").filter(has_text="a dog").click()
    assert sentences() == ["2"]
    page.locator("#filter").click()
    assert len(sentences()) == 3


def test_a_search_in_stacks(show):
    model = dedux.load(
        "phrase",
        grammar=GRAMMARS / "zh-en/grammar.scfg",
        lm=GRAMMARS / "zh-en/lm.arpa",
        weights=GRAMMARS / "zh-en/weights",
    )
    page = show(dedux.html_page(model, [FORTY_WORDS], k_best=1))
    cell(page, "0 to 1:").click()
    assert texts(page, ".details > .step > summary code") == ["option(0, 1)"]
    page.get_by_role("button", name="state").click()
    page.locator(".cell.chosen:visible").filter(has_text="1, 1;").first.click()
    assert texts(page, ".marginal")[0] != "unused"
    assert page.evaluate(ILLEGIBLE) == []
