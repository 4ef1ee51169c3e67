"""compare.py FOLDER LOGITS: what example-resnet wrote for the folder's pictures, against what expect.py did."""

import sys

import numpy as np

# Of a picture's logits about their mean, which is large and the same for every class.
TOLERANCE = 0.05

expected = np.load(f"{sys.argv[1]}/logits.npy")
actual = np.fromfile(sys.argv[2], np.float32).reshape(-1, expected.shape[1])
assert len(actual) > 0
expected = np.resize(expected, actual.shape)  # a larger batch repeats the pictures
errors = np.linalg.norm(actual - expected, axis=1) / np.linalg.norm(expected - expected.mean(1, keepdims=True), axis=1)
same = (actual.argmax(1) == expected.argmax(1)).sum()
print(f"{len(actual)} pictures, the worst error {errors.max():.4f} of {TOLERANCE}, the same class for {same}")
sys.exit(0 if errors.max() <= TOLERANCE else 1)
