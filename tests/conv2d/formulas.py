"""The three passes in NumPy, in f64 and in nchw's order. Each adds up one tap of the filter after another.

The forward pass multiplies the zeros of its padding, as PyTorch does. A gradient has only the terms in which an element
of x meets one of dy.
"""

import numpy as np
from arrays import STORAGE, wide_of, widened
from layers import FACTORS
from oracle import ACTIVATIONS
from sums import blend


def by_group(layer, image):
    """[n, group, channel, row, column]"""
    return image.reshape(layer.n, layer.groups, image.shape[1] // layer.groups, *image.shape[2:])


def filters_by_group(layer, weight):
    return weight.reshape(layer.groups, layer.k // layer.groups, *weight.shape[1:])


def positions(layer, i, j):
    """The rows and the columns of the padded image that this tap reads."""
    rows, columns = np.arange(layer.p) * layer.stride_h, np.arange(layer.q) * layer.stride_w
    return rows + i * layer.dilation_h, columns + j * layer.dilation_w


def meetings(layer):
    """Each tap, with an index into x and one into dy for the pixels that it joins."""
    for i, j in np.ndindex(layer.r, layer.s):
        rows, columns = positions(layer, i, j)
        rows, columns = rows - layer.pad_h, columns - layer.pad_w
        down, across = (rows >= 0) & (rows < layer.h), (columns >= 0) & (columns < layer.w)
        yield (..., i, j), (..., *np.ix_(rows[down], columns[across])), (..., *np.ix_(down, across))


def conv2d_fwd(kind, layer, x, weight):
    margins = (layer.pad_h, layer.pad_h + layer.extra_pad_h), (layer.pad_w, layer.pad_w + layer.extra_pad_w)
    x = by_group(layer, np.pad(x, [(0, 0), (0, 0), *margins], "reflect" if kind.pad_mode == "reflect" else "constant"))
    y = np.zeros(layer.shape_of("y"))
    for i, j in np.ndindex(layer.r, layer.s):
        window = x[(..., *np.ix_(*positions(layer, i, j)))]
        by_group(layer, y)[...] += np.einsum("ngcpq,gkc->ngkpq", window, filters_by_group(layer, weight)[..., i, j])
    return y


def conv2d_dgrad(_, layer, dy, weight):
    dx, dy, weight = np.zeros(layer.shape_of("dx")), by_group(layer, dy), filters_by_group(layer, weight)
    for tap, in_x, in_y in meetings(layer):
        by_group(layer, dx)[in_x] += np.einsum("ngkpq,gkc->ngcpq", dy[in_y], weight[tap])
    return dx


def conv2d_wgrad(_, layer, dy, x):
    dweight, dy, x = np.zeros(layer.shape_of("dweight")), by_group(layer, dy), by_group(layer, x)
    for tap, in_x, in_y in meetings(layer):
        filters_by_group(layer, dweight)[tap] = np.einsum("ngkpq,ngcpq->gkc", dy[in_y], x[in_x])
    return dweight


PASSES = {function.__name__: function for function in (conv2d_fwd, conv2d_dgrad, conv2d_wgrad)}


def formula(kind, layer, bias=0, residual=0, old=0, alpha=1, beta=0, slope=0.01, **tensors):
    """The main output, and the size of its terms."""
    a, b = (widened(tensors[name]) for name in FACTORS[kind.op])
    result = PASSES[kind.op](kind, layer, a, b) + widened(bias).reshape(-1, 1, 1)
    total, terms = blend(kind.dtype, result, np.sqrt(PASSES[kind.op](kind, layer, a**2, b**2)), alpha, beta, old)
    slope = widened(STORAGE[wide_of(kind.dtype)](slope))
    return ACTIVATIONS[kind.act or "none"](total + widened(residual), slope), terms


def dbias_formula(kind, dy, dbias, param_alpha=1, param_beta=0, **_):
    dy, axes = widened(dy), (0, 2, 3)
    return blend(kind.dtype, dy.sum(axes), np.sqrt((dy**2).sum(axes)), param_alpha, param_beta, dbias)
