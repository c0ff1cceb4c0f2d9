"""Install from a wheel and from git, each into a clean environment, and play there with no outside tool."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
DATA_SUFFIXES = (".lark", ".j2", ".jinja", ".java", ".s", ".html", ".js", ".css", ".svg", ".toml", ".typed")


def run(*command: str | Path, folder: Path, environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=400)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def check(way: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        venv.create(home / "env", with_pip=True)
        scripts = home / "env" / ("Scripts" if sys.platform == "win32" else "bin")
        source = f"git+{CHECKOUT.as_uri()}"
        if way == "wheel":
            run(scripts / "python", *PIP, "wheel", "--no-deps", CHECKOUT, folder=home)
            source = str(next(home.glob("*.whl")))
        run(scripts / "python", *PIP, "install", source, folder=home)
        check_data_files(next((home / "env").glob("**/site-packages")))

        bare = {
            key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "JAVA_", "PYTHON"))
        }
        bare |= {"PATH": str(scripts), "HOME": str(home)}
        run(scripts / "rcxpy", "new", "robots", folder=home, environment=bare)
        play = (scripts / "rcxpy", "play", "--sim")
        headless = (*play, "--headless", "--json", "--seconds")
        report = run(*headless, "20", "--target", "native", folder=home / "robots", environment=bare)
        score = json.loads(report)["score"]
        if score <= 0:
            sys.exit(f"installed from {way}, a match did not score: {report}")
        follower = (
            scripts / "rcxpy",
            "run",
            CHECKOUT / "examples/line_follower.py",
            "--world",
            "line",
            "--json",
        )
        path = json.loads(run(*follower, "--seconds", "5", folder=home, environment=bare))["path"]
        if path[-1][1:] == path[0][1:]:
            sys.exit(f"installed from {way}, a robot did not move in its world")
        run(scripts / "rcxpy", "new", "tag", "--game", folder=home, environment=bare)
        run(scripts / "python", *PIP, "install", CHECKOUT / "examples/race", home / "tag", folder=home)
        for mode in ("race", "tag"):
            report = run(*headless, "15", "--mode", mode, folder=home, environment=bare)
            if not json.loads(report)["winner"]:
                sys.exit(f"installed from {way}, the game {mode} had no winner: {report}")
        check_page([*play, "--no-browser", "--http-port", "0"], home / "robots", bare)
    return f"Installed from {way}: a match scored {score}; a world, two plug-ins and the page work."


def check_data_files(installed: Path) -> None:
    for top in ("compiler", "runtime", "host"):
        for path in (CHECKOUT / top).rglob("*"):
            if path.suffix in DATA_SUFFIXES and not (installed / path.relative_to(CHECKOUT / top)).is_file():
                sys.exit(f"{path} is not in the package")


def check_page(command: list[str | Path], folder: Path, environment: dict[str, str]) -> None:
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout is not None
            address = re.search(r"http://\S+", server.stdout.readline())
            if address is None:
                sys.exit("rcxpy play --sim did not print the page's address")
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                address[0], timeout=30
            ) as page:
                if b"<html" not in page.read().lower():
                    sys.exit("rcxpy play --sim did not serve the page")
        finally:
            server.terminate()


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        print(*pool.map(check, ("wheel", "git")), sep="\n")
