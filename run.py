"""Set up a private environment in .venv if need be, then build the book or run the tests.

python run.py book [options of 'turnout build']
python run.py test [options of pytest]
"""

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
TOOLS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 13)


def call(tool: str, *arguments: str, folder: Path = ROOT) -> None:
    if status := subprocess.run([str(TOOLS / tool), *arguments], cwd=folder).returncode:
        sys.exit(status)


def set_up(target: str) -> None:
    """Install ``target`` at the locked versions, unless that has been done since they last changed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock")) + target.encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if not stamp.exists():
        print("Setting up .venv. The first time, this takes a few minutes.", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        call("python", "-m", "pip", "install", "--quiet", "--constraint", "requirements.lock", "--editable", target)
        stamp.touch()


def check_platform() -> None:
    """Say at once if pip could only fail, minutes from now."""
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        sys.exit(
            f"This is Python {platform.python_version()}. Use 3.11, 3.12 or 3.13: gensim has no build for later ones."
        )
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit("pip has no torch new enough for an Intel Mac. On Apple silicon, use an arm64 Python.")


def main(command: str = "", *options: str) -> None:
    check_platform()
    if command == "book":
        set_up(".")
        call("turnout", "build", *options, folder=Path.cwd())
    elif command == "test":
        set_up(".[test,peers,cluster]")
        call("ruff", "check", ".")
        call("ruff", "format", "--check", ".")
        call("mypy")
        call("lint-imports")
        call("pytest", "--numprocesses=2", "--dist=loadfile", *options)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
