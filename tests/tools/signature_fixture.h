/* An op with one of each kind of argument. `low` and `high` are optional, and `total` is seldom given. */
#ifndef KILN_TOOL_SIGNATURE_FIXTURE_H
#define KILN_TOOL_SIGNATURE_FIXTURE_H

#include "signature.h"

enum { X, LOW, HIGH, Y, TOTAL, SCALE, ARGUMENT_COUNT };

static inline Signature sample_signature(uint64_t count) {
    Signature signature = {
        .count = ARGUMENT_COUNT,
        .arguments =
            {
                [X] = {"x", PACK_IN, KILN_F32, .count = count, .bytes = 4 * count, .low = -1, .high = 3},
                [LOW] = {"low", PACK_IN, KILN_F32, .count = 1, .bytes = 4},
                [HIGH] = {"high", PACK_IN, KILN_F32, .count = 1, .bytes = 4},
                [Y] = {"y", PACK_OUT, KILN_F32, .count = count, .bytes = 4 * count, .tolerance = 1e-5},
                [TOTAL] = {"total", PACK_IN_OUT, KILN_I32, .count = 1, .bytes = 4},
                [SCALE] = {"scale", PACK_SCALAR, KILN_F32, .low = 2, .high = 3, .typical = 1},
            },
        .tensors = ONLY(SCALE) - 1,
        .outputs = ONLY(Y) | ONLY(TOTAL),
        .optional = ONLY(LOW) | ONLY(HIGH) | ONLY(TOTAL) | ONLY(SCALE),
        .typical = ONLY(TOTAL) - 1,
    };
    signature.arguments[Y].aliases = ONLY(X);
    return signature;
}

#endif
