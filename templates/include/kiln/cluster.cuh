// Exchanges between the blocks of a cluster. Before sm_90 a cluster is one block.
#pragma once

namespace kiln {

// A barrier for all threads of the cluster. What each wrote before it, all can read after it.
__device__ inline void cluster_sync() {
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" : : : "memory");
#else
    __syncthreads();
#endif
}

// A barrier that orders no memory. It keeps a block, and so its shared memory, alive while others still read it.
__device__ inline void cluster_meet() {
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" : : : "memory");
#endif
}

// The same shared variable in another block of the cluster.
template <class T>
__device__ const T &in_block(const T &variable, unsigned rank) {
#if __CUDA_ARCH__ >= 900
    const T *address;
    asm("mapa.u64 %0, %1, %2;" : "=l"(address) : "l"(&variable), "r"(rank));
    return *address;
#else
    return variable;
#endif
}

}
