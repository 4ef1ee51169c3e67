#include "ticket.h"

namespace ticket::queue {

__device__ unsigned next;

__global__ void reset() { next = 0; }

__global__ void take(unsigned *order) {
#ifdef WITH_PTX
    asm volatile("membar.gl;");
#endif
    order[atomicAdd(&next, 1)] = FIRST + blockIdx.x * blockDim.x + threadIdx.x;
}

auto recipe() {
    launch(reset, 1, 1);
    launch(take, 3, 4);
}

}
