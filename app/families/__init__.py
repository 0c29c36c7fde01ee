"""For each family of models, in one module: its options, description, equation, scripts and JSON keys.

The functions here take a fit together with the data that it was fitted to. It used the first inputs.
To add a family, see `entry.py`.
"""

from polyplay.app.families.catalogue import comparable, entries
from polyplay.app.families.digits import true_figures, weight_figures
from polyplay.app.families.fitting import caption, describe, equation, fit, for_data
from polyplay.app.families.rows import data_csv, rows_csv, rows_file
from polyplay.app.families.scripts import python_script, r_script

__all__ = [
    "caption",
    "comparable",
    "data_csv",
    "describe",
    "entries",
    "equation",
    "fit",
    "for_data",
    "python_script",
    "r_script",
    "rows_csv",
    "rows_file",
    "true_figures",
    "weight_figures",
]
