"""Installs tieout outside the checkout, from a built wheel and from its git URL, and runs its main job each time.

The new environment gets only what the wheel declares that it needs. Those packages are linked from this environment,
which was installed with the same constraints, so that torch is not installed twice.
"""

import json
import math
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import tomllib
import urllib.request
import venv
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parent.parent
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]
QUESTIONS = ("What were net sales in 2025?", "And in 2024?", "What was the percentage change?")
ANSWERS = (4820e6, 4342e6, 478 / 4342)
STARTING_SECONDS = 180
# What the main job imports only on some paths must be installed too.
IMPORT_EVERYTHING = """
import importlib, pkgutil, sys
for name in sys.argv[1:]:
    package = importlib.import_module(name)
    assert package.__file__.startswith(sys.prefix), package.__file__
    for module in pkgutil.walk_packages(package.__path__, f"{name}."):
        importlib.import_module(module.name)
"""
MAKE_REPORTS = """
from pathlib import Path
from demo.sample import write_sample
from index.pdf.document import draw_page
draw_page(write_sample(Path("sample.pdf")), 4, 2).save("scan.pdf", resolution=144)
"""


def run(*command: object, cwd: Path = CHECKOUT) -> str:
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_contents(wheel: Path, packages: list[str]) -> None:
    with zipfile.ZipFile(wheel) as archive:
        missing = set(run("git", "ls-files", *packages).splitlines()) - set(archive.namelist())
    assert not missing, f"The wheel lacks {sorted(missing)}"


def link_requirements(wheel: Path, site: Path) -> None:
    (info,) = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    waiting, seen = [(metadata.PathDistribution(info), "")], set()
    while waiting:
        needer, extra = waiting.pop()
        for needed in map(Requirement, needer.requires or ()):
            if needed.marker and not needed.marker.evaluate({"extra": extra}):
                continue
            found = metadata.distribution(needed.name)
            waiting += [(found, each) for each in ("", *needed.extras) if (found.name, each) not in seen]
            if (found.name, "") not in seen:
                for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                    if not (site / top).exists():
                        (site / top).symlink_to(found.locate_file(top))
            seen |= {(found.name, each) for each in ("", *needed.extras)}


def check_answers(tieout: Path, folder: Path) -> None:
    printed = run(tieout, "ask", "--report", "sample.pdf", "--json", "--export", "out.xlsx", *QUESTIONS, cwd=folder)
    values = [json.loads(line)["value"] for line in printed.splitlines()]
    assert all(math.isclose(value, right) for value, right in zip(values, ANSWERS, strict=True)), values


def check_the_rest(tieout: Path, folder: Path) -> None:
    assert "$4,820m" in run(tieout, "compare", "revenue", "--export", "out.html", cwd=folder)
    assert "4,820" in run(tieout, "facts", "scan.pdf", "--page", 1, "--picture", "out.png", cwd=folder)
    assert '"kind": "passage"' in run(tieout, "ask", "--json", "What are the main risks?", cwd=folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([tieout, "serve", "--port", str(port)], cwd=folder) as app:
        try:
            assert "tieout" in first_page(port, app)
        finally:
            app.kill()


def first_page(port: int, app: subprocess.Popen) -> str:
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic() + STARTING_SECONDS
    while app.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"http://127.0.0.1:{port}/").read().decode()
        except OSError:
            time.sleep(0.2)
    sys.exit("The installed app did not start.")


def main() -> None:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        environment = folder / "environment"
        python, tieout = environment / "bin/python", environment / "bin/tieout"
        install = [*PIP, "--python", python, "install", "--constraint", CHECKOUT / "constraints.txt"]
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        (wheel,) = folder.glob("*.whl")
        check_contents(wheel, packages)
        venv.create(environment, symlinks=True)
        link_requirements(wheel, Path(sysconfig.get_path("purelib", "venv", {"base": environment})))

        os.environ.update(TIEOUT_HOME=str(folder / "from-wheel"), TMPDIR=scratch)
        run(*install, "--no-index", wheel)  # so pip confirms that every requirement is met, in an allowed version
        run(python, "-c", IMPORT_EVERYTHING, *packages, cwd=folder)
        run(python, "-c", MAKE_REPORTS, cwd=folder)
        check_answers(tieout, folder)
        check_the_rest(tieout, folder)
        print("Installed from the wheel, tieout works.", flush=True)

        os.environ["TIEOUT_HOME"] = str(folder / "from-git")
        run(*install, "--no-deps", "--force-reinstall", f"git+{CHECKOUT.as_uri()}")
        check_answers(tieout, folder)
        print("Installed from the git URL, tieout works.")


if __name__ == "__main__":
    main()
