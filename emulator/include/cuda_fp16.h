// IEEE half precision, by CUDA's names.
#pragma once

#include <builtins/narrow.h>

using __half = emulator::Narrow<10>;
using __half2 = emulator::NarrowPair<10>;
using __half_raw = emulator::Raw<10>;
using __half2_raw = emulator::RawPair<10>;
using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

EMULATOR_NARROW_NAMES(half, __half, __half2)
