"""Writes the .npy files beside it, so that the tests read bytes that NumPy really writes."""

from pathlib import Path

import numpy as np

counting = np.arange(24).reshape(2, 3, 4)
files = {
    "version_1": (counting.astype("<f4"), 1),
    "version_2": (counting.astype("<f4"), 2),
    "version_3": (counting.astype("<f4"), 3),
    "fortran": (np.asfortranarray(counting.astype("<f4")), 1),
    "big_endian_fortran": (np.asfortranarray(counting.astype(">f4")), 1),
    "vector": (np.arange(24, dtype="<f4"), 1),
    "bytes": (np.arange(5, dtype="u1"), 1),
    "scalar": (np.array(2.5), 1),
    "empty": (np.zeros((0, 3), "<f2"), 1),
    "complex": (np.zeros(2, "<c8"), 1),
    "records": (np.zeros(2, [("a", "<f4")]), 1),
}
for name, (array, version) in files.items():
    with (Path(__file__).parent / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array(file, array, (version, 0))
