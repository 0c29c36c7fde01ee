"""The textbook's formulas in arithmetic with so many digits that they cannot go wrong."""

import math
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np

# The normal equations on raw powers of timestamps at degree 20 use up about half of these.
mp = mpmath.mp.clone()
mp.dps = 600


def _solve(matrix, right):
    """Gaussian elimination on a positive definite matrix."""
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for k, pivot in enumerate(rows):
        for row in rows[k + 1 :]:
            factor = row[k] / pivot[k]
            row[k:] = [a - factor * b for a, b in zip(row[k:], pivot[k:], strict=True)]
    solution = []
    for k in reversed(range(len(rows))):
        solution.insert(0, (rows[k][-1] - mp.fdot(rows[k][k + 1 : -1], solution)) / rows[k][k])
    return solution


def _rows(x):
    return [[mp.mpf(value) for value in row] for row in np.asarray(x, float).reshape(len(x), -1).tolist()]


def _floats(values):
    return np.array([float(value) for value in values])


class Polynomials:
    """Ridge on the powers of x, by the normal equations, at any degree up to `top`."""

    def __init__(self, x, y, top, scale="standard", products=True):
        measurements = list(zip(*_rows(x), strict=True))
        self.centre, self.spread = [0] * len(measurements), [1] * len(measurements)
        if scale == "standard":
            self.centre = [mp.fsum(values) / len(values) for values in measurements]
            self.spread = [
                mp.sqrt(mp.fsum((value - centre) ** 2 for value in values) / len(values)) or 1
                for values, centre in zip(measurements, self.centre, strict=True)
            ]
        powers = product(range(top, -1, -1), repeat=len(measurements))
        self.powers = sorted((p for p in powers if sum(p) <= top and (products or sum(p) == max(p))), key=sum)
        columns = list(zip(*self._expand(x), strict=True))
        self.gram = [[mp.fdot(a, b) for b in columns] for a in columns]
        self.right = [mp.fdot(column, [row[0] for row in _rows(y)]) for column in columns]

    def _expand(self, x):
        scaled = [
            [(v - c) / s for v, c, s in zip(row, self.centre, self.spread, strict=True)] for row in _rows(x)
        ]
        return [[mp.fprod(z**k for z, k in zip(row, p, strict=True)) for p in self.powers] for row in scaled]

    def _matrix(self, degree, penalty):
        terms = range(sum(sum(p) <= degree for p in self.powers))
        return [[self.gram[i][j] + (mp.mpf(penalty) if i == j > 0 else 0) for j in terms] for i in terms]

    def _weights(self, degree, penalty):
        matrix = self._matrix(degree, penalty)
        return _solve(matrix, self.right[: len(matrix)])

    def weights(self, degree, penalty=0):
        return _floats(self._weights(degree, penalty))

    def coefficients(self, degree, penalty=0):
        """On the raw powers of one measurement."""
        weights, centre, spread = self._weights(degree, penalty), self.centre[0], self.spread[0]
        return _floats(
            mp.fsum(
                w * math.comb(k, j) * (-centre) ** (k - j) / spread**k
                for k, w in enumerate(weights)
                if k >= j
            )
            for j in range(degree + 1)
        )

    def predictor(self, x):
        """A function from degree and penalty to the predictions at x."""
        rows = self._expand(x)

        def predict(degree, penalty=0):
            weights = self._weights(degree, penalty)
            return _floats(mp.fdot(row[: len(weights)], weights) for row in rows)

        return predict

    def effective_df(self, degree, penalty):
        matrix = self._matrix(degree, penalty)
        return float(mp.fsum(_solve(matrix, self.gram[j][: len(matrix)])[j] for j in range(len(matrix))))


def predict(x, y, degree, penalty, at, **options):
    return Polynomials(x, y, degree, **options).predictor(at)(degree, penalty)


def left_out_misses(x, y, degree, penalty=0, **options):
    x, y = np.asarray(x, float), np.asarray(y, float)
    others = ~np.eye(len(y), dtype=bool)
    return y - [predict(x[kept], y[kept], degree, penalty, x[~kept], **options)[0] for kept in others]


def chance_of_runs(runs, above, below):
    def cuttings(rows, pieces):
        return math.comb(rows - 1, pieces - 1) if pieces else 0

    ways = sum(
        cuttings(above, i) * cuttings(below, j) * (2 if i == j else 1)
        for i in range(1, above + 1)
        for j in (i - 1, i, i + 1)
        if i + j <= runs
    )
    return Fraction(ways, math.comb(above + below, above))


def gap(found, expected):
    """The largest difference, as a share of the largest expected value."""
    return np.abs(np.asarray(found) - expected).max() / np.abs(expected).max()
