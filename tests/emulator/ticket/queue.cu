#include "ticket.h"

namespace ticket::queue {

__global__ void reset(unsigned *next) { *next = 0; }

__global__ void take(unsigned *next, unsigned *order) {
#ifdef WITH_PTX
    asm volatile("membar.gl;");
#endif
    order[atomicAdd(next, 1)] = FIRST + blockIdx.x * blockDim.x + threadIdx.x;
}

auto recipe() {
    Workspace next{u32, {1}};
    launch(reset, 1, 1);
    launch(take, 3, 4);
}

}
