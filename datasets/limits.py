"""How much data polyplay takes. This module imports nothing."""

MAX_BYTES = 10 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 100 * 2**20
"""A workbook is a zip file, and can be far larger inside than out."""
MAX_SEED = 2**32 - 1
