"""From the rows of words above a table's data to a name and a unit for each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polyplay.core.messages import say
from polyplay.datasets.names import tidy
from polyplay.datasets.reader.cells import UNIT, Kind, kind_of
from polyplay.datasets.reader.grid import Grid, is_blank, is_marked
from polyplay.datasets.reader.rows import Row
from polyplay.datasets.reader.shape import Shape

_UNIT = re.compile(rf"\(.*\)|\[.*\]|[-=:]+|[%$€£]|{UNIT}|deg.*|\w{{1,4}}/\w{{1,4}}[²³23]?")
_MARK = re.compile(r"^\s*(?:#+|%+|//)\s*")
_WORD = re.compile(r"\S+")
_NAME_AND_UNIT = re.compile(r"[^\s,]+(?: [(\[][^)\]]*[)\]])?")


@dataclass(frozen=True)
class Header:
    row: int | None
    names: Row
    """One for each column; empty where the file gives none."""
    units: Row
    others: Sequence[Row] = ()
    """The other rows of a header that has several. A column can be chosen by these words too."""
    notes: Sequence[str] = ()
    is_comment: bool = False
    """A comment may have one word for each column by chance, so they are names only once one is chosen."""


def names_in(grid: Grid, shape: Shape, row: int) -> Row | None:
    """The row's cells, each above its column. None if they cannot be matched to the columns."""
    cells, marked = grid.rows[row], is_marked(grid.rows[row])
    readings = [cells]
    if grid.separator == " ":
        line = _MARK.sub("", grid.line(row)).strip()
        bare = [cell.rstrip(",") for cell in cells]
        readings = [
            bare[1:] if marked and not _MARK.sub("", cells[0]) else bare,
            re.split(r"\s{2,}|\t", line),
        ]
        readings += [line.split(", "), _NAME_AND_UNIT.findall(line)]
        # A lone # may be the name of a column that counts the rows.
        readings += [bare] * (cells[0] == "#" and row == 0 and len(cells) > 3)
    for names in readings:
        if marked and names and (grid.separator == " " or not names[0].startswith("%")):
            names = [_MARK.sub("", names[0]) or names[0], *names[1:]]
        extra = len(names) - shape.width
        if extra > 0 and names[extra - 1].endswith(":"):
            return names[extra:]
        if not extra:
            return names
    if marked:
        return None
    if len(cells) == shape.width - 1 and _has_row_names(grid, shape, row):
        return ["", *cells]
    return aligned(grid, row, _full_row_below(grid, shape, row)) if grid.separator == " " else cells


def aligned(grid: Grid, row: int, model: int | None) -> Row | None:
    """The words of a line, each put in the column of the model line that it stands over or under."""
    if model is None or "  " not in grid.line(model) or "\t" in grid.line(row) + grid.line(model):
        return None
    spans = [word.span() for word in _WORD.finditer(grid.line(model))]
    if len(spans) != len(grid.rows[model]):
        return None
    cells = [""] * len(spans)
    for word in _WORD.finditer(grid.line(row)):
        under = [
            index for index, (start, end) in enumerate(spans) if start < word.end() and word.start() < end
        ]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = word[0]
    return cells


def choose_header(grid: Grid, shape: Shape, labels: Sequence[int], stated: int | None = None) -> Header:
    rows = {row: names for row in labels if (names := names_in(grid, shape, row)) is not None}
    if stated is not None:
        cells = grid.rows[stated]
        row_names = len(cells) == shape.width - 1 and grid.separator == " "
        rows.setdefault(stated, [""] * row_names + cells)
    if not rows:
        return Header(None, [""] * shape.width, [""] * shape.width)
    order = sorted(rows)
    named = stated if stated is not None else _row_of_names(grid, rows)
    above = [row for row in order if row == named - 1 and not is_marked(grid.rows[row])]
    below = [row for row in order if row > named]
    width = max(len(rows[row]) for row in (named, *below))
    padded = {row: [tidy(cell) for cell in (cells + [""] * width)[:width]] for row, cells in rows.items()}
    names = padded[named]
    if above and len(_filled(padded[above[0]])) > 1:
        # A cell that is merged over two rows keeps its text in the upper one.
        names = [name or upper for name, upper in zip(names, padded[above[0]], strict=True)]
    units = next((row for row in below if are_units(padded[row])), None)
    notes = []
    if any(not is_blank(cells) for cells in grid.rows[:named]):
        notes.append(say("{place} has the names; what is above them was skipped.", place=grid.place(named)))
    if len(rows[named]) > len(grid.rows[named]) and not rows[named][0]:
        notes.append(say("There is one name fewer than columns, so the first column was read as row names."))
    if units is not None:
        notes.append(say("{place} was read as units.", place=grid.place(units)))
    if [row for row in below if row != units]:
        notes.append(
            say("{place} ends the words below the names, which were skipped.", place=grid.place(below[-1]))
        )
    return Header(
        named,
        names,
        [""] * width if units is None else [_bare_unit(cell) for cell in padded[units]],
        [padded[row] for row in reversed(order) if row != named],
        notes,
        # A row that is cut just as the data are, such as "# of rooms,price", only starts like a comment.
        stated is None
        and is_marked(grid.rows[named])
        and (grid.separator == " " or ", " in grid.line(named)),
    )


def _row_of_names(grid: Grid, rows: dict[int, Row]) -> int:
    """The lowest row that does not merely describe one above it."""
    order = sorted(rows)
    named = order[-1]
    for row in reversed(order[:-1]):
        lower, upper = _filled(rows[named]), _filled(rows[row])
        rule = not any(map(str.isalnum, "".join(lower)))
        comment = is_marked(grid.rows[row]) and not is_marked(grid.rows[named])
        if not rule and (row < named - 1 or comment or len(set(upper)) < 2):
            break
        covers = all(
            above.strip() or not cell.strip() for cell, above in zip(rows[named], rows[row], strict=False)
        )
        covers &= len(upper) >= len(lower)
        if not (rule or (covers and _describes(lower, upper))):
            break
        named = row
    return named


def _describes(lower: Row, upper: Row) -> bool:
    if are_units(lower) or len(set(lower)) < len(set(upper)):
        return True
    repeats = len(set(upper)) < len(upper)
    coded = all(cell.startswith("{") or re.fullmatch(r"\d+[a-z]", cell) for cell in lower)
    sentences = sum(" " in cell for cell in lower) > max(sum(" " in cell for cell in upper), len(lower) / 3)
    longer = len("".join(lower)) > 2 * len("".join(upper))
    shortened = len(lower) == len(upper) and all(
        len(short) < len(name) and short[0].lower() == name[0].lower()
        for short, name in zip(lower, upper, strict=True)
    )
    return not repeats and (coded or (sentences and longer) or shortened)


def are_units(cells: Row) -> bool:
    filled = _filled(cells)
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in filled)
    return 2 * units > len(filled) or (2 * units == len(filled) > 0 and min(map(len, filled)) > 1)


def _bare_unit(cell: str) -> str:
    return (cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]") else cell).strip("-=: ")


def _filled(cells: Row) -> Row:
    return [cell.strip() for cell in cells if cell.strip()]


def _full_row_below(grid: Grid, shape: Shape, row: int) -> int | None:
    return next(
        (index for index in shape.sample if index > row and len(grid.rows[index]) == shape.width), None
    )


def _has_row_names(grid: Grid, shape: Shape, row: int) -> bool:
    """R writes no name above its row names. They differ in every row, and are quoted, words or a count."""
    below = [index for index in shape.sample if index > row]
    firsts = [grid.rows[index][0] for index in below]
    if not below or len(set(firsts)) < len(firsts) or any(len(grid.rows[i]) < shape.width for i in below):
        return False
    if all(re.match(r'"\d+"[^"]{2}', grid.line(index) + " ") for index in below):
        return True
    if not any(grid.rows[index][-1].strip() for index in below):
        return False
    if 0 not in shape.kinds:
        return all(kind_of(cell) is not Kind.GAP for cell in firsts)
    counted = firsts[0] in ("0", "1") and all(map(str.isdigit, firsts))
    return counted and grid.separator in (" ", "\t")
