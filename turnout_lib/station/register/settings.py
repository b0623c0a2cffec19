"""The ``station`` settings that a store remembers, so that every command judges it alike."""

from turnout_lib.machines.catalogue import read_catalogue
from turnout_lib.readers.yaml_files import validated
from turnout_lib.station.options import StationOptions
from turnout_lib.station.register.store import BEGINNING, Store

#: Settings that change no verdict.
_HARMLESS = {"language", "costs"}


def options_of(store: Store) -> StationOptions:
    """The station's settings."""
    return StationOptions(**store.setting("options", {}))


def combined_options(store: Store, given: StationOptions) -> StationOptions:
    """The station's settings, overridden by those that were ``given`` now."""
    chosen = store.setting("options", {}) | given.model_dump(mode="json", exclude_unset=True)
    if given.catalogue:
        read_catalogue(given.catalogue)  # a store that remembered a bad one could judge nothing
        chosen["catalogue"] = str(given.catalogue.resolve())
    return validated(StationOptions, chosen, f"settings of {store.name}")


def remember_options(store: Store, given: StationOptions) -> StationOptions:
    """Keep the settings that were ``given``. If verdicts depend on them, all are judged again."""
    before = options_of(store)
    after = combined_options(store, given)
    if after != before:
        with store.writing():
            store.keep("options", after.model_dump(mode="json", exclude_unset=True))
            if after.model_dump(exclude=_HARMLESS) != before.model_dump(exclude=_HARMLESS):
                store.judge_again_from(BEGINNING)
    return after
