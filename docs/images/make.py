"""Remakes the README's pictures from its spec. Needs pdflatex, pdftoppm, chromium and
Playwright."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import dedux

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
# The page is cut to the rules.
SHIP = (
    r"\hoffset=-1in \voffset=-1in \setbox2=\vbox{\hsize=5.6in \linewidth=\hsize BODY}"
    r"\pdfpagewidth=\dimexpr\wd2+16pt\relax \pdfpageheight=\dimexpr\ht2+\dp2+16pt\relax"
    r"\shipout\vbox{\kern8pt\moveright8pt\box2}"
)

text = re.search(r"```dx parser.dx\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[
    1
]
spec = dedux.Spec.from_text(text, "parser.dx")

with tempfile.TemporaryDirectory() as folder:
    start = r"\documentclass{article}\usepackage{amsmath,graphicx}\begin{document}"
    body = SHIP.replace("BODY", dedux.latex(spec, fragment=True))
    Path(folder, "rules.tex").write_text(start + body + r"\end{document}", "utf-8")
    subprocess.run(["pdflatex", "-interaction=batchmode", "rules"], cwd=folder, check=True)
    pdf = f"{folder}/rules.pdf"
    subprocess.run(
        ["pdftoppm", "-r", "200", "-png", "-singlefile", pdf, HERE / "rules"], check=True
    )

with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 900, "height": 600}, device_scale_factor=1.5)
    page.set_content(dedux.html_page(spec.load(facts=ROOT / "grammars/duck"), ["I saw her duck"]))
    page.locator(".cell").filter(has_text="2 to 4").click()
    page.screenshot(path=HERE / "chart.png", full_page=True)
