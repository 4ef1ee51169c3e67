// bfloat16, the upper half of a float, by CUDA's names.
#pragma once

#include <builtins/narrow.h>
#include <cuda_fp16.h> // as the toolkit's header does

using __nv_bfloat16 = emulator::Narrow<7>;
using __nv_bfloat162 = emulator::NarrowPair<7>;
using __nv_bfloat16_raw = emulator::Raw<7>;
using __nv_bfloat162_raw = emulator::RawPair<7>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

EMULATOR_NARROW_NAMES(bfloat16, __nv_bfloat16, __nv_bfloat162)
