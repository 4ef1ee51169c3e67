// The built-ins by which threads meet.

template <class T>
__device__ void shuffle_as(Thread &thread, unsigned mask) {
    T value = thread.operand<T>(0);
    int n = thread.operand<int>(2), width = thread.operand<int>(3);
    thread << __shfl_sync(mask, value, n, width) << __shfl_up_sync(mask, value, n, width)
           << __shfl_down_sync(mask, value, n, width) << __shfl_xor_sync(mask, value, n, width);
}

// A lane with no mask ends at once.
__device__ inline void shuffle(Thread &thread) {
    if (unsigned mask = thread.operand<unsigned>(1)) {
        shuffle_as<int>(thread, mask);
        shuffle_as<float>(thread, mask);
        shuffle_as<long long>(thread, mask);
        shuffle_as<double>(thread, mask);
        shuffle_as<half>(thread, mask);
        shuffle_as<nv_bfloat162>(thread, mask);
    }
}

__device__ inline void vote(Thread &thread) {
    unsigned word = thread.operand<unsigned>(0), mask = thread.operand<unsigned>(1);
    int yes = thread.operand<int>(2), all_match;
    uint64_t token = thread.operand<uint64_t>(3);
    thread << __syncthreads_count(yes) << (__syncthreads_and(yes) != 0) << (__syncthreads_or(yes) != 0);
    thread << (__activemask() >> thread.index % 32 & 1);
    if (mask == 0)
        return;
    thread << __ballot_sync(mask, yes) << (__any_sync(mask, yes) != 0) << (__all_sync(mask, yes) != 0);
    thread << __match_any_sync(mask, token) << __match_all_sync(mask, token, &all_match) << (all_match != 0);
    thread << __reduce_add_sync(mask, int(word)) << __reduce_min_sync(mask, int(word))
           << __reduce_max_sync(mask, int(word));
    thread << __reduce_add_sync(mask, word) << __reduce_min_sync(mask, word) << __reduce_max_sync(mask, word);
    thread << __reduce_and_sync(mask, word) << __reduce_or_sync(mask, word) << __reduce_xor_sync(mask, word);
}

template <class T>
__device__ T *as(uint64_t &cell) {
    return reinterpret_cast<T *>(&cell);
}

// The last block to finish adds up what all threads left on the board.
__device__ inline void sum_in_last_block(Thread &thread, uint64_t *board, unsigned *finished, uint64_t *sum) {
    __stcg(&board[thread.index], __ldg(&thread.x[thread.index]));
    __threadfence();
    __syncthreads();
    if (thread.index % threads != 0 || atomicAdd(finished, 1) != thread.count / threads - 1)
        return;
    __threadfence();
    for (int64_t i = 0; i < thread.count; i++)
        *sum += __ldcg(&board[i]);
}

__device__ inline void update(Thread &thread, uint64_t *cells, uint64_t *board) {
    using Long = unsigned long long;
    Long value = thread.operand<Long>(0);
    int small = thread.operand<int>(1);
    unsigned bit = 1u << thread.operand<int>(2);
    __shared__ unsigned in_block;
    if (thread.index % threads == 0)
        in_block = 0;
    __syncthreads();
    atomicAdd_block(&in_block, unsigned(value));
    __syncthreads();
    thread << in_block << atomicAdd(as<unsigned>(cells[0]), 1) << atomicExch(as<Long>(cells[1]), value);

    atomicAdd(as<int>(cells[2]), int(value));
    atomicSub(as<int>(cells[3]), int(value));
    atomicAdd_system(as<Long>(cells[4]), value);
    atomicAdd(as<float>(cells[5]), small);
    atomicAdd(as<double>(cells[6]), small);
    atomicAdd(as<half>(cells[7]), half(small));
    atomicAdd(as<half2>(cells[8]), __floats2half2_rn(small, 1));
    atomicMin(as<int>(cells[9]), int(value));
    atomicMax(as<unsigned>(cells[10]), unsigned(value));
    atomicMax(as<long long>(cells[11]), (long long)value);
    atomicInc(as<unsigned>(cells[12]), 99);
    atomicDec(as<unsigned>(cells[13]), 99);
    atomicOr(as<unsigned>(cells[14]), bit);
    atomicAnd(as<unsigned>(cells[15]), ~bit);
    atomicXor(as<Long>(cells[16]), value);
    for (Long seen = 0, expected = 1; seen != expected;) {
        expected = seen;
        seen = atomicCAS(as<Long>(cells[17]), expected, expected * (value | 1));
    }
    sum_in_last_block(thread, board, as<unsigned>(cells[18]), &cells[19]);
}

template <class Tile>
__device__ void use_tile(Thread &thread, Tile tile, unsigned value) {
    thread << unsigned(tile.thread_rank()) << unsigned(tile.size()) << tile.meta_group_rank() << tile.meta_group_size();
    thread << tile.shfl(value, 1) << tile.shfl_up(value, 1) << tile.shfl_down(value, 1) << tile.shfl_xor(value, 1);
    thread << tile.ballot(value & 1) << (tile.any(value & 1) != 0) << (tile.all(value & 1) != 0);
}

__device__ inline void cooperate(Thread &thread, uint64_t *board) {
    namespace groups = cooperative_groups;
    groups::grid_group grid = groups::this_grid();
    groups::thread_block block = groups::this_thread_block();
    auto warp = groups::tiled_partition<32>(block);
    unsigned value = thread.operand<unsigned>(0), rank = block.thread_rank();
    thread << grid.thread_rank() << grid.size() << grid.block_rank() << grid.num_blocks() << rank << block.size();
    use_tile(thread, warp, value);
    use_tile(thread, groups::tiled_partition<8>(block), value);
    use_tile(thread, groups::tiled_partition<2>(warp), value);

    // Each barrier lets a thread read what the one at the other end of its group wrote.
    __shared__ unsigned in_warp[threads], in_block[threads];
    in_warp[rank] = value;
    warp.sync();
    thread << in_warp[rank ^ 31];
    in_block[rank] = value;
    groups::sync(block);
    thread << in_block[threads - 1 - rank];
    int64_t opposite = thread.count - 1 - thread.index;
    board[thread.index] = value;
    grid.sync();
    thread << board[opposite];
    board[thread.count + thread.index] = ~value;
    auto token = grid.barrier_arrive();
    grid.barrier_wait(static_cast<decltype(token) &&>(token));
    thread << board[thread.count + opposite];
}
