"""Set up a private environment in .venv if need be, then build the book or run the tests.

python run.py book [options of 'turnout build']
python run.py test [options of pytest]
"""

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
TOOLS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
#: The locked soupsieve needs 3.11.5, and gensim has no build for 3.14.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11, 5), (3, 13)
#: The locked torch has no build for an older one.
OLDEST_MACOS = 14
#: Windows allows 259 characters in a path, and torch's deepest file takes 186 of them below .venv.
LONGEST_ENVIRONMENT = 259 - 186
TORCH_WITHOUT_CUDA = "https://download.pytorch.org/whl/cpu"


def call(tool: str, *arguments: str, folder: Path = ROOT) -> None:
    if status := subprocess.run([str(TOOLS / tool), *arguments], cwd=folder).returncode:
        sys.exit(status)


def set_up(target: str) -> None:
    """Install ``target`` at the locked versions, unless that has been done since they last changed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock")) + target.encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv. The first time, this takes a few minutes.", flush=True)
    if not any(
        TOOLS.glob("pip*")
    ):  # making it again would replace its python.exe, which Windows refuses while that runs
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if platform.system() == "Linux" and not shutil.which("nvidia-smi"):
        install_torch_without_cuda()
    call("python", "-m", "pip", "install", "--quiet", "--constraint", "requirements.lock", "--editable", target)
    stamp.touch()


def install_torch_without_cuda() -> None:
    """PyPI's torch for Linux brings nearly 4 GB of CUDA. Look for the CPU build where pip is set to look, then at PyTorch's."""
    locked = (ROOT / "requirements.lock").read_text(encoding="utf-8").split()
    torch = next(line for line in locked if line.startswith("torch=="))
    install = [str(TOOLS / "python"), "-m", "pip", "install", "--no-deps", "--retries=1", f"{torch}+cpu"]
    for where in ([], ["--index-url", TORCH_WITHOUT_CUDA]):
        if subprocess.run([*install, *where], capture_output=True).returncode == 0:
            return
    print("The CPU build of torch can't be reached, so PyPI's is used. It is several GB larger.", flush=True)


def what_is_missing() -> "list[str]":  # quoted, so that Python 3.8 gets as far as being told that it is too old
    """What would make pip or torch fail, minutes from now."""
    missing = []
    if sys.version_info[:3] < OLDEST_PYTHON or sys.version_info[:2] > NEWEST_PYTHON:
        missing.append(f"This is Python {platform.python_version()}. Use 3.11 (3.11.5 or later), 3.12 or 3.13.")
    if platform.system() == "Darwin":
        if platform.machine() == "x86_64":
            missing.append("pip has no torch new enough for an Intel Mac. On Apple silicon, use an arm64 Python.")
        elif int(platform.mac_ver()[0].split(".")[0]) < OLDEST_MACOS:
            missing.append(f"torch needs macOS {OLDEST_MACOS} or later, and this is {platform.mac_ver()[0]}.")
    if platform.system() == "Windows":
        if sysconfig.get_platform() != "win-amd64":
            missing.append("On Windows, use the Python that python.org calls 'Windows installer (64-bit)'.")
        elif not has_visual_cpp():
            missing.append("torch needs the Visual C++ runtime: install https://aka.ms/vs/17/release/vc_redist.x64.exe")
        if (excess := len(str(ENVIRONMENT)) - LONGEST_ENVIRONMENT) > 0 and not allows_long_paths():
            missing.append(
                f"The path {ROOT} is {excess} characters too long for torch's files. "
                r"Move this folder to a shorter one, such as C:\turnout, or enable long paths in Windows."
            )
    return missing


def has_visual_cpp() -> bool:
    try:
        ctypes.CDLL("msvcp140.dll")
    except OSError:
        return False
    return True


def allows_long_paths() -> bool:
    """Windows before version 1607 has no such function, and no long paths."""
    ask = getattr(ctypes.CDLL("ntdll"), "RtlAreLongPathsEnabled", None)
    return ask is not None and bool(ask() & 0xFF)  # the answer is one byte


def main(command: str = "", *options: str) -> None:
    if missing := what_is_missing():
        sys.exit("\n".join(missing))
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
