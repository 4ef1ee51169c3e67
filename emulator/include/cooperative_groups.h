// The groups whose members are known without asking: the grid, the block, and tiles of a warp.
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {

struct thread_block {
    static void sync(EMULATOR_CALLER) { __syncthreads(file, line); }
    static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
    static dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
    static dim3 group_dim() { return dim_threads(); }
    static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
};

struct grid_group {
    struct arrival_token {};

    static void sync() { emulator_sync_grid(); }

    // On a GPU too, the threads of a block wait for each other as they arrive.
    static arrival_token barrier_arrive(EMULATOR_CALLER) {
        __syncthreads(file, line);
        return {};
    }
    static void barrier_wait(arrival_token &&) { sync(); }

    static dim3 block_index() { return thread_block::group_index(); }
    static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
    static dim3 group_dim() { return dim_blocks(); }
    static unsigned long long block_rank() {
        return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static unsigned long long size() { return num_threads(); }
};

template <unsigned width, class Parent = void>
class thread_block_tile {
    static_assert(width >= 1 && width <= 32 && (width & (width - 1)) == 0,
                  "the emulator's tiles have 1, 2, 4, 8, 16 or 32 threads");

    unsigned parent_size;

    static unsigned first_lane() { return emulator_lane() & -width; }
    static unsigned lanes() { return 0xffffffff >> (32 - width) << first_lane(); }

  public:
    explicit thread_block_tile(unsigned parent_size) : parent_size(parent_size) {}
    operator thread_block_tile<width>() const { return thread_block_tile<width>(parent_size); }

    static void sync() { __syncwarp(lanes()); }
    static unsigned thread_rank() { return emulator_lane() % width; }
    static constexpr unsigned num_threads() { return width; }
    static constexpr unsigned size() { return width; }
    unsigned meta_group_rank() const { return thread_block::thread_rank() % parent_size / width; }
    unsigned meta_group_size() const { return (parent_size + width - 1) / width; }

#define EMULATOR_SHUFFLE(name)                                                                                         \
    template <class T>                                                                                                 \
    static T name(T value, unsigned operand) {                                                                         \
        return T(__##name##_sync(lanes(), value, operand, width));                                                     \
    }
    EMULATOR_SHUFFLE(shfl)
    EMULATOR_SHUFFLE(shfl_up)
    EMULATOR_SHUFFLE(shfl_down)
    EMULATOR_SHUFFLE(shfl_xor)
#undef EMULATOR_SHUFFLE

    static int any(int vote) { return __any_sync(lanes(), vote); }
    static int all(int vote) { return __all_sync(lanes(), vote); }
    static unsigned ballot(int vote) { return __ballot_sync(lanes(), vote) >> first_lane(); }
    template <class T>
    static unsigned match_any(T value) {
        return __match_any_sync(lanes(), value) >> first_lane();
    }
};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }

template <unsigned width, class Parent>
inline thread_block_tile<width, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<width, Parent>(parent.size());
}

inline void sync(thread_block, EMULATOR_CALLER) { __syncthreads(file, line); }
template <class Group>
inline void sync(const Group &group) {
    group.sync();
}

}
