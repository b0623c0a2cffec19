"""Put the book, its data and the manual into a wheel. An editable install finds them in the checkout instead."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("chapters", "data", "docs", "_config.yml", "_toc.yml")


class ShipTheBook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A copy in an editable install would make an empty turnout_lib in site-packages, which would hide the real one.
        if version != "editable":
            build_data["force_include"] |= {name: f"turnout_lib/_shipped/{name}" for name in SHIPPED}
