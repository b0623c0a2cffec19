import os
import subprocess
import sys
from pathlib import Path

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(name, "1")

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def turnout():
    """Run the command as a user does."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "turnout_lib", *map(str, arguments)], capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("TURNOUT_DATA"):
        pytest.skip("TURNOUT_DATA is not set")
    return Path(os.environ["TURNOUT_DATA"])


@pytest.fixture(scope="session")
def export(real_data):
    if not (path := real_data / "station-export" / "turnoutActionCurve.xlsx").exists():
        pytest.skip("the real export is not in TURNOUT_DATA")
    return path
