// A warp's sums leave through shared memory, some rows at a time, so that the output gets them as whole rows whatever
// lane had them. One rolled loop then serves every epilogue.

#include "output.cuh"

constexpr int64_t staging_bytes(int64_t rows, int64_t columns) { return rows * staging_pitch(columns) * size_of(wide); }

// `put(piece)` writes rows [piece * piece_rows, ...) to `staging`; it is called with constants. The tile is the
// warp's.
template <int rows, int piece_rows, int columns, class Output, class Put>
__device__ void store_by_pieces(const Output &output, Tile tile, const Wide *staging, Put put) {
#pragma unroll 1
    for (int bit = 1; bit < 1 << rows / piece_rows; bit *= 2, tile.row += piece_rows) {
#pragma unroll
        for (int piece = 0; piece < rows / piece_rows; piece++)
            if (bit & 1 << piece) // an index would move the sums to memory
                put(piece);
        __syncwarp();
        store_piece<piece_rows, columns>(output, staging, tile);
        __syncwarp();
    }
}

// For sums as the tensor cores leave them: of 16 columns and `count` groups of 8 rows, from group `first` on.
template <int count, int pitch, int groups>
__device__ void put_groups(Wide *staging, const float (&sums)[groups][4], int first) {
    unsigned lane = threadIdx.x % warp_size;
    staging += lane % 4 * 2 * pitch + lane / 4;
#pragma unroll
    for (int i = 0; i < 4 * count; i++)
        staging[(i / 4 * 8 + i % 2) * pitch + i / 2 % 2 * 8] = sums[first + i / 4][i % 4];
}
