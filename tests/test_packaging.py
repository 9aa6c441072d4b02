"""Builds dedux, installs it away from the checkout, and runs the demo there.

pip and build fetch the build backend, as they do for a user. dedux's dependencies come from the
environment that runs the tests.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA_FOLDERS = ("specs", "native", "grammars")
TRANSLATION = "-> Australia is one of the few countries that have diplomatic relations"


def run(*args, cwd, **environment):
    inherited = {
        name: value
        for name, value in os.environ.items()
        # A git hook sets these, and they would point git at the real repository.
        if name != "PYTHONPATH" and not name.startswith("GIT_")
    }
    done = subprocess.run(
        list(map(str, args)), cwd=cwd, env=inherited | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder):
    return {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the working tree, so that what is not yet committed is tested too."""
    copy = tmp_path_factory.mktemp("source") / "dedux"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    return copy


@pytest.fixture(scope="module")
def dist(source, tmp_path_factory):
    """`build` makes the sdist, and then the wheel from the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source, cwd=folder)
    return folder


def install_and_run_demo(requirement, folder):
    site = folder / "site"
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile")
    run(*pip, "--target", site, requirement, cwd=folder)
    # A cache of its own makes it compile the C that was installed.
    environment = {
        "PYTHONPATH": str(site),
        "DEDUX_CACHE": str(folder / "cache"),
        "DEDUX_CFLAGS": "-O0",
    }
    where = "from dedux.locations import NATIVE; print(NATIVE)"
    native = run(sys.executable, "-c", where, cwd=folder, **environment).strip()
    assert Path(native).is_relative_to(site)
    assert TRANSLATION in run(site / "bin" / "dedux", "demo", cwd=folder, **environment)


def test_the_wheel_holds_the_package_and_its_data(dist):
    (wheel,) = dist.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    data = {f"dedux/data/{name}" for folder in DATA_FOLDERS for name in files_under(folder)}
    assert not (files_under("dedux") | data) - shipped


def test_the_sdist_holds_the_sources(dist):
    (sdist,) = dist.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        shipped = {name.partition("/")[2] for name in archive.getnames()}
    for folder in ("dedux", "docs", *DATA_FOLDERS):
        assert not files_under(folder) - shipped


def test_the_demo_runs_from_a_wheel(dist, tmp_path):
    (wheel,) = dist.glob("*.whl")
    install_and_run_demo(wheel, tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_demo_runs_from_a_git_url(source, tmp_path):
    repository = shutil.copytree(source, tmp_path / "repository")
    shutil.copy(ROOT / ".gitignore", repository)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run("git", *arguments, cwd=repository, GIT_CONFIG_GLOBAL=os.devnull)
    install_and_run_demo(f"git+{repository.as_uri()}", tmp_path)
