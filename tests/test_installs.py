import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path
from types import SimpleNamespace

import editables
import pytest
from packaging.requirements import Requirement

import run
from turnout_lib.files import PACKAGE


def test_a_read_only_install_with_no_home_works(tmp_path):
    """Root may write anywhere, so each folder that a cache could go to is blocked by a file instead."""
    package = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home"))
    code = "import turnout_lib as t; t.CurveClassifier, t.LabeledLDA; print(t.__file__)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True
    )
    assert str(tmp_path) in done.stdout, done.stderr


def test_an_editable_install_in_a_chinese_folder_imports_whatever_the_code_page(tmp_path):
    checkout = tmp_path / "道岔 故障"
    shutil.copytree(PACKAGE, checkout / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(run.ROOT / name, checkout)
    build = "import hatchling.build, sys; hatchling.build.build_editable(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=checkout, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), packages := tmp_path / "site-packages", "zip")
    assert [path.read_bytes().isascii() for path in packages.glob("*.pth")] == [True]
    # uv installs only what pyproject.toml lists, and pip also what the build adds.
    listed = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    built = map(Requirement, next(distributions(path=[str(packages)])).requires)
    assert {need.name for need in built if not need.marker} == {Requirement(line).name for line in listed}

    code = "import site, sys; sys.path.append(sys.argv[1]); site.addsitedir(sys.argv[2]); import turnout_lib as t"
    command = [sys.executable, "-IS", "-c", f"{code}; print(ascii(t.__file__))", tmp_path / "tools", packages]
    shutil.copytree(Path(editables.__file__).parent, tmp_path / "tools" / "editables")
    assert subprocess.check_output(command, text=True).strip() == ascii(str(checkout / PACKAGE.name / "__init__.py"))


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """Run ``run.py book`` on an imagined computer, and return the commands that it would have run."""

    def book(system="Linux", python=(3, 12, 0), machine="arm64", macos="14.1", build="win-amd64", **facts):
        commands = []

        def pretend(command, **options):
            commands.append(" ".join(command))
            has_it = facts.get("cpu_torch_at") == ("PyTorch" if "--index-url" in command else "pip")
            return subprocess.CompletedProcess(command, int("+cpu" in commands[-1] and not has_it))

        imagined = {
            "platform": SimpleNamespace(
                system=lambda: system, machine=lambda: machine, mac_ver=lambda: [macos], python_version=lambda: python
            ),
            "sys": SimpleNamespace(version_info=python, exit=sys.exit),
            "sysconfig": SimpleNamespace(get_platform=lambda: build),
            "shutil": SimpleNamespace(which=lambda name: facts.get("gpu")),
            "subprocess": SimpleNamespace(run=pretend),
            "venv": SimpleNamespace(create=lambda *_, **__: None),
            "has_visual_cpp": lambda: facts.get("visual_cpp", True),
            "allows_long_paths": lambda: facts.get("long_paths", False),
            "ENVIRONMENT": tmp_path,
            "LONGEST_ENVIRONMENT": len(str(tmp_path)) - facts.get("too_long_by", 0),
        }
        for name, value in imagined.items():
            monkeypatch.setattr(run, name, value)
        run.main("book")
        return commands

    return book


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"python": (3, 11, 4)}, r"3\.11\.5 or later"),
        ({"python": (3, 14, 0)}, r"Use 3\.11"),
        ({"system": "Darwin", "machine": "x86_64"}, "Intel Mac"),
        ({"system": "Darwin", "macos": "13.6.1"}, "macOS 14"),
        ({"system": "Windows", "build": "win32"}, "64-bit"),
        ({"system": "Windows", "visual_cpp": False, "too_long_by": 3}, "(?s)Visual C.*3 characters too long"),
    ],
)
def test_what_is_missing_is_said_before_anything_is_installed(computer, tmp_path, facts, message):
    with pytest.raises(SystemExit, match=message):
        computer(**facts)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("facts", "tries"),
    [
        ({"cpu_torch_at": "pip"}, 1),
        ({"cpu_torch_at": "PyTorch"}, 2),
        ({"cpu_torch_at": None}, 2),
        ({"gpu": True}, 0),
        ({"system": "Darwin"}, 0),
        ({"system": "Windows", "too_long_by": 3, "long_paths": True}, 0),
    ],
)
def test_torch_without_cuda_is_sought_on_linux_without_a_gpu_and_is_never_required(computer, facts, tries):
    *searches, install, build = computer(**facts)
    assert ["+cpu" in search for search in searches] == [True] * tries
    assert "--editable" in install
    assert build.endswith("turnout build")
