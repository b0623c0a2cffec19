"""The public files, fetched once from pinned addresses, checked against their hashes and cached."""

import os
from pathlib import Path

from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED

HOST = "https://raw.githubusercontent.com"
_SOURCES = {
    "actuator/": "BlueAsuka/RAVEN/4d724223922e98bfe6e4928fb184229cd1c8ccc2/data/linear_acuator/raw",
    "fra/causes.csv": "AvidDabbler/us-railroad-accidents/96c5d30f17db32f34cfb8087af9237ce7d06c9d4/data/org",
    "fra/": "Jamesb380/Train-Accidents--/def3ff8006fdd88a9878127d08d1c9e3dc73cadf/Data",
    "hydraulic/": "Machine-Learning-FGA/Hydraulic-systems/7d2af1342f5d10a604979ebb46f9f8b8aeb6f729/data_compressed_1hz",
}
#: A download that fails, or arrives damaged, is tried again this many times.
RETRIES = 3


def hashes() -> dict[str, str]:
    """Each file's path within the data folder, and its SHA-256."""
    lines = (SHIPPED / "data" / "downloads.sha256").read_text(encoding="utf-8").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def published_hashes(folder: str) -> list[str]:
    """The hashes of one data set's files. They identify it without its being at hand."""
    return [digest for name, digest in hashes().items() if name.startswith(f"{folder}/")]


def fetch(name: str) -> Path:
    """A file from the folder ``TURNOUT_DATA`` if that is set, and otherwise from the cache or the network."""
    import pooch  # here, since importing it in a notebook warns of a progress bar that we don't use

    if folder := os.environ.get("TURNOUT_DATA"):
        path = Path(folder, name)
        if not path.is_file() or pooch.file_hash(str(path)) != hashes()[name]:
            raise InputError(
                f"{path} is missing, or is not the published file. Mend it, or unset TURNOUT_DATA to download it."
            )
        return path
    source = next(source for prefix, source in _SOURCES.items() if name.startswith(prefix))
    cached = name.replace("/", "-")
    downloads = pooch.create(
        pooch.os_cache("turnout"),
        base_url="",
        registry={cached: hashes()[name]},
        urls={cached: f"{HOST}/{source}/{Path(name).name}"},
        retry_if_failed=RETRIES,
    )
    try:
        return Path(downloads.fetch(cached))
    except (OSError, ValueError) as error:
        raise InputError(f"Could not download {name} ({error}). Set TURNOUT_DATA to a folder that holds it.") from None
