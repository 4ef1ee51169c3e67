// Compares a matrix with the bits that it should have, and wipes it for the next launch. It is an op so that large
// results need not leave the device, and so that a stream need not wait for each verdict.
//
// Row i should be row (first + i) % period of `expected`. The gaps, and one more row, should still be wiped.
#pragma once

#include <kiln/language.cuh>

namespace compare_bits {

constexpr uint16_t wiped = 0xffff; // NaN in every type

Dim m, n, stride, period;

In expected{u16, {period, n}};
Scalar first{i64};
InOut actual{u16, {m + 1, stride}};
InOut tally{u64, {3}}; // it adds the rows seen and the wrong words, and keeps the greatest index of a wrong one

}
