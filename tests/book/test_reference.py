"""The API page and the glossary keep up with the library."""

import re

import turnout_lib
from turnout_lib.files import SHIPPED
from turnout_lib.machines.catalogue import catalogue


def test_the_api_page_has_every_public_name():
    listed = re.findall(r":: turnout_lib\.(\w+)$", (SHIPPED / "chapters/api.md").read_text("utf-8"), re.MULTILINE)
    assert set(turnout_lib.__all__) <= set(listed)


def test_the_glossary_has_every_fault_of_the_catalogue():
    glossary = (SHIPPED / "chapters/glossary.md").read_text("utf-8")
    rows = {f"| {fault.name} | {fault.zh} |" for faults in catalogue().values() for fault in faults}
    assert sorted(row for row in rows if row not in glossary) == []
