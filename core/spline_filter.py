"""The smoothing spline's arithmetic: linear in time and memory, and exact however close two x are.

The usual banded system divides by the gaps between neighbours, and so loses digits to near-ties, to many
rows and to large penalties. This is the two-filter form instead. Give the curve a height g and a slope p
at some x. The least that the rows and the curvature on one side of x can cost is then a quadratic,

    a g² − 2 b g p + c p² − 2 (e g − f p) + constant,

whose own minimum is at (g, p) = (u, v) / d, where d = a c − b². Written over a common divisor k, the nine
numbers (k, a, b, c, d, e, f, u, v) change linearly on passing a value of x or crossing a gap. So they are
running products of matrices, in which the first five are only ever added to, never subtracted from.
The two sides together give the curve at x without the rows at x, which is what leave-one-out asks for.

Everything here takes several penalties at once, and arrays have the shape (penalties, distinct x).
"""

from typing import NamedTuple

import numpy as np

from .checks import Floats, Integers

# The first five numbers do not depend on y or on the rest, so they are run first. The other four then run
# with a k of their own. Both runs are of 5 × 5 matrices.
K, A, B, C, D = range(5)
_, E, F, U, V = range(5)
# Matrices held at one time, so that memory does not grow with the rows.
_BLOCK = 4096


def _crossing(*terms: tuple[int, int, int, float]) -> tuple[Integers, Floats]:
    """Crossing a gap h adds coefficient × h^power × source to target.

    From each (target, source, power, coefficient) to the matrix's powers and its coefficients.
    """
    powers, coefficients = np.zeros((5, 5), np.intp), np.eye(5)
    for target, source, power, coefficient in terms:
        powers[target, source], coefficients[target, source] = power, coefficient
    return powers, coefficients[..., None, None]


_CROSSING = _crossing(
    *((K, C, 1, 1), (K, B, 2, 1), (K, A, 3, 1 / 3), (K, D, 4, 1 / 12)),
    (A, D, 1, 1),
    *((B, A, 1, 1), (B, D, 2, 1 / 2)),
    *((C, B, 1, 2), (C, A, 2, 1), (C, D, 3, 1 / 3)),
)
_CROSSING_WITH_Y = _crossing(
    *((E, U, 1, 1), (E, V, 2, 1 / 2)),
    *((F, E, 1, 1), (F, U, 2, 1 / 2), (F, V, 3, 1 / 6)),
    (U, V, 1, 1),
)


class Smoothed(NamedTuple):
    heights: Floats
    slopes: Floats
    leverages: Floats
    """Summed over the rows at each x."""
    left_out_means: Floats
    """The mean leave-one-out residual of the rows at each x."""
    inflations: Floats
    """1 / (1 − one row's leverage), by which leaving it out stretches its distance from that mean."""


def degrees_of_freedom(gaps: Floats, counts: Floats, penalties: Floats) -> Floats:
    """The sum of the leverages, for each penalty."""
    weights = counts / penalties[:, None]
    left, right = _sides(gaps, weights)
    own = weights * (left[C] + right[C])
    return np.asarray((own / (own + _determinant(left, right))).sum(axis=1))


def smooth(gaps: Floats, counts: Floats, means: Floats, penalties: Floats) -> Smoothed:
    """The spline at each distinct x. A row that the others cannot predict has no finite left-out values."""
    weights = counts / penalties[:, None]
    left, right = _sides(gaps, weights, weights * means)
    (_, a1, b1, c1, _, e1, f1, u1, v1), (_, a2, b2, c2, _, e2, f2, u2, v2) = left, right
    # The right side runs the other way, so its b, f and v change sign.
    b, c, f, d = b1 - b2, c1 + c2, f1 - f2, _determinant(left, right)
    u = u1 + u2 + c1 * e2 + c2 * e1 + b1 * f2 + b2 * f1
    v = v1 - v2 + b1 * e2 - b2 * e1 + a1 * f2 - a2 * f1
    with_all, without_one = d + weights * c, d + (counts - 1) / penalties[:, None] * c
    with np.errstate(divide="ignore", invalid="ignore"):
        return Smoothed(
            heights=(u + weights * means * c) / with_all,
            slopes=(v + weights * (means * b - f)) / with_all,
            leverages=weights * c / with_all,
            left_out_means=(d * means - u) / without_one,
            inflations=with_all / without_one,
        )


def _determinant(left: Floats, right: Floats) -> Floats:
    """d of the two sides' quadratics added together."""
    return np.asarray(left[D] + right[D] + left[A] * right[C] + right[A] * left[C] + 2 * left[B] * right[B])


def _sides(gaps: Floats, weights: Floats, weighted_y: Floats | None = None) -> tuple[Floats, Floats]:
    """The five or nine numbers, with k = 1, for all that lies left of each x and for all that lies right."""
    # Both sides at every penalty lie along one axis, and the x along the last, so numpy's loops are long.
    penalties = len(weights)
    powers = np.ones((5, 2 * penalties, len(gaps)))
    powers[1, :penalties], powers[1, penalties:] = gaps, gaps[::-1]
    for power in range(2, 5):
        np.multiply(powers[power - 1], powers[1], out=powers[power])
    passed = [
        np.concatenate([each[:, :-1], each[:, :0:-1]]) for each in (weights, weighted_y) if each is not None
    ]
    states = np.zeros((len(passed), 5, 2 * penalties, len(gaps) + 1))
    states[:, K] = 1
    block = max(_BLOCK // (2 * penalties), 32)
    for start in range(0, len(gaps), block):
        part = slice(start, start + block)
        _advance(
            states[..., start : start + block + 1], powers[..., part], *(each[:, part] for each in passed)
        )
    found = states[0] if weighted_y is None else np.concatenate([states[0], states[1, E:]])
    return found[:, :penalties], found[:, penalties:, ::-1]


def _advance(states: Floats, powers: Floats, weights: Floats, weighted_y: Floats | None = None) -> None:
    """From the first of the states to the rest. Each step passes the rows at one x, and crosses a gap."""
    steps = powers.take(_CROSSING[0], axis=0)
    steps *= _CROSSING[1]
    # Passing rows of weight w adds w k to a, and w c to d.
    steps[:, K] += weights * steps[:, A]
    steps[:, C] += weights * steps[:, D]
    _run(steps, states[0])
    if weighted_y is None:
        return
    known = states[0, ..., :-1]
    growth = np.einsum("jsx,jsx->sx", steps[K], known)
    steps = powers.take(_CROSSING_WITH_Y[0], axis=0)
    steps *= _CROSSING_WITH_Y[1]
    # It takes w f from v, and adds w y times k, c and b to e, u and v.
    steps[:, F] -= weights * steps[:, V]
    steps[:, K] = weighted_y * (steps[:, E] + steps[:, U] * known[C] + steps[:, V] * known[B])
    steps[K, K] = growth
    _run(steps, states[1])


def _run(steps: Floats, states: Floats) -> None:
    """Fill states[i + 1] = steps[i] @ states[i] from states[0]. Pairing the steps takes log₂ n passes."""
    evens = steps[..., ::2].copy()
    if pairs := steps.shape[-1] // 2:
        both = np.einsum("ijsx,jksx->iksx", steps[..., 1::2].copy(), evens[..., :pairs])
        both *= 1 / both[K, K]
        _run(both, states[..., ::2])
    following = np.einsum("ijsx,jsx->isx", evens, states[..., :-1:2].copy())
    np.divide(following, following[K], out=states[..., 1::2])
