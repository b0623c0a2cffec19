"""Every public name is documented in full, with an example that runs."""

import doctest
import inspect
import warnings

import pytest
from numpydoc.validate import validate

import turnout_lib

#: numpydoc's codes for a missing docstring, parameter, type, description or return value.
MISSING = {"GL08", "SS01", "PR01", "PR02", "PR04", "PR07", "RT01"}


def public_methods(kind):
    for name, member in inspect.getmembers(kind, inspect.isfunction):
        if not name.startswith("_") and member.__module__.startswith("turnout_lib") and not name.endswith("_request"):
            yield name


@pytest.mark.parametrize("name", turnout_lib.__all__)
def test_it_is_documented_and_its_example_runs(name, tmp_path, monkeypatch):
    item = getattr(turnout_lib, name)
    paths = [name, *(f"{name}.{method}" for method in (public_methods(item) if inspect.isclass(item) else ()))]
    with warnings.catch_warnings(action="ignore"):
        errors = [(path, error) for path in paths for error in validate(f"turnout_lib.{path}")["errors"]]
    assert not [(path, message) for path, (code, message) in errors if code in MISSING]
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(item), {}, name, None, None)
    result = runner.run(example)
    assert result.attempted, "There is no example."
    assert not result.failed
