"""What a user takes away from a fit: its equation, its rows, a script that repeats it, and homework."""

from polyplay.app.takeaway.equation import equation, polynomial_equation
from polyplay.app.takeaway.model import Model
from polyplay.app.takeaway.rows import ROWS_FILE, rows_csv
from polyplay.app.takeaway.scripts import python_script, r_script

__all__ = ["ROWS_FILE", "Model", "equation", "polynomial_equation", "python_script", "r_script", "rows_csv"]
