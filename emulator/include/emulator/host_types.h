// What nvcc declares before an existing .cu file, and the emulator otherwise lacks.
#pragma once

#include <stdlib.h>

namespace emulator {
template <int>
class Narrow;
}
using __half = emulator::Narrow<10>;
using __nv_bfloat16 = emulator::Narrow<7>;

// What the file's host functions may take and return. kilnc has emptied them, and they never run.
enum cudaError { cudaSuccess };
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
struct cudaDeviceProp {};
enum cudaMemcpyKind {};
