"""The norms' formulas in NumPy, in f64.

Data are [n, c, spatial], and every other tensor has three axes too, so that it broadcasts against them. The norms
differ only in `axes`, over which the statistics are taken.
"""

import math

import numpy as np
from arrays import STORAGE, name_of, wide_of, widened

DEFAULTS = dict(eps=1e-5, momentum=0.1, alpha=1, beta=0, slope=0.01, param_alpha=1, param_beta=0)
ABSENT = dict(scale=1, bias=0, residual=0, y=0, running_mean=0, running_var=0, dx=0, dscale=0, dbias=0)
ACTIVATIONS = {
    "none": lambda v, slope: v,
    "relu": lambda v, slope: np.maximum(v, 0),
    "relu6": lambda v, slope: np.clip(v, 0, 6),
    "leaky_relu": lambda v, slope: np.where(v < 0, slope * v, v),
    "silu": lambda v, slope: v / (1 + np.exp(-v)),
    "gelu": lambda v, slope: v * (1 + np.vectorize(math.erf, "d")(v / math.sqrt(2))) / 2,
}


def as_seen(inputs):
    """In f64, with what is left out filled in, and with all scalars rounded to the wide type."""
    wide = STORAGE[wide_of(name_of(inputs["x"]))]
    return {name: widened(wide(a) if np.isscalar(a) else a) for name, a in (DEFAULTS | ABSENT | inputs).items()}


def statistics(given, axes):
    x = given["x"]
    return x.mean(axes, keepdims=True), 1 / np.sqrt(x.var(axes, keepdims=True) + given["eps"])


def normalised(given, mean, inv_std, act):
    result = given["scale"] * (given["x"] - mean) * inv_std + given["bias"]
    return ACTIVATIONS[act](given["alpha"] * result + given["beta"] * given["y"] + given["residual"], given["slope"])


def train(axes, act="none", **inputs):
    given = as_seen(inputs)
    mean, inv_std = statistics(given, axes)
    new = dict(running_mean=mean, running_var=given["x"].var(axes, ddof=1, keepdims=True))
    momentum = given["momentum"]
    running = {name: (1 - momentum) * given[name] + momentum * new[name].mean(0, keepdims=True) for name in new}
    return dict(y=normalised(given, mean, inv_std, act), save_mean=mean, save_inv_std=inv_std, **running)


def infer(act="none", **inputs):
    given = as_seen(inputs)
    return dict(y=normalised(given, given["running_mean"], 1 / np.sqrt(given["running_var"] + given["eps"]), act))


def backward(axes, **inputs):
    given = as_seen(inputs)
    mean, inv_std = (given["save_mean"], given["save_inv_std"]) if "save_mean" in given else statistics(given, axes)
    dy, xhat = given["dy"], (given["x"] - mean) * inv_std
    rest = dy - dy.mean(axes, keepdims=True) - xhat * (dy * xhat).mean(axes, keepdims=True)
    gradients = dict(dx=given["alpha"] * given["scale"] * inv_std * rest + given["beta"] * given["dx"])
    for name, terms in dict(dscale=dy * xhat, dbias=dy).items():
        total = terms.sum(axes, keepdims=True).sum(0, keepdims=True)
        gradients[name] = given["param_alpha"] * total + given["param_beta"] * given[name]
    return gradients
