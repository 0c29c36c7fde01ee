"""A file's bytes as text."""

from charset_normalizer import from_bytes

from polyplay.core.refusal import Refusal

# In order of preference: a table of numbers has too few letters to tell one code page from another.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1", "utf_16_le"]


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding had to be assumed."""
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5)
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if best is None:
        raise Refusal("This file cannot be read as text. Save it as CSV UTF-8.")
    note = "The text was read as Western European. If names look wrong, save the file as UTF-8."
    return str(best), [] if best.encoding.startswith("utf") else [note]
