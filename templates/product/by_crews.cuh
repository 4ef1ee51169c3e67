// The main loop for sm_90a. Blocks stay for tile after tile. One thread has the copy engine load the operands, running
// ahead into the next tile, while the crews multiply straight from shared memory.

#include "crew.cuh"
#include "outbox.cuh"
#include "pipeline.cuh"

template <const Crews &crews>
class ByCrews {
  public:
    static constexpr int rows = crews.rows, columns = columns_of(crews), blocks_down = crews.blocks_down,
                         blocks_across = crews.blocks_across;
    static constexpr int ahead = crews.ahead, right_bytes = columns * row_bytes;

    // This block's place in its cluster.
    __device__ static int block_down() { return blockIdx.x % blocks / blocks_across; }
    __device__ static int block_across() { return blockIdx.x % blocks_across; }

    // `tiles` numbers the clusters' tiles. The maps are used if the output `takes_boxes`, which it must not where a
    // tile has no depth. The feed loads a tile's sheets in order, and may keep its place in a course.
    template <class Tiles, class Feed, class Output>
    __device__ static void multiply(const Tiles &tiles, const Feed &feed, const Output &output, OutputMaps maps) {
        char *memory = aligned_memory();
        Stages pipeline(barriers_of(memory));
        int warp = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);

        if (warp == 4 * count && is_elected())
            prefetch(feed, tile_of(tiles, blockIdx.x / blocks));
        pipeline.open(4 * count);
        wait_for_earlier_kernels();

        if (warp >= 4 * count) {
            if constexpr (shares_registers)
                shed_registers<loader_registers>();
            if (warp == 4 * count && is_elected())
                load(tiles, feed, pipeline, memory);
        } else {
            if constexpr (shares_registers)
                claim_registers<crew_registers>();
            if (!output.takes_boxes())
                work_by_pieces(tiles, output, pipeline, memory, warp);
            else if (output.has_addend())
                work_by_boxes<true>(tiles, output, maps, pipeline, memory, warp);
            else
                work_by_boxes<false>(tiles, output, maps, pipeline, memory, warp);
        }
    }

  private:
    static constexpr int count = crews.count, blocks = blocks_of(crews), sheets = crews.sheets, stages = crews.stages;
    static constexpr int sheet_bytes = sheet_bytes_of(crews), stage_bytes = sheets * sheet_bytes,
                         step_depth = sheets * sheet_depth;
    static constexpr int crew_bytes = staging_bytes_of(crews), strip_bytes = 64 * row_bytes;
    static constexpr int box_rows = box_rows_of(crews), piece_rows = piece_rows_of(crews),
                         held_registers = crews.held_registers;
    static constexpr bool has_spare = count == 2 && registers_of(crews) <= 208;
    static constexpr int crew_registers = most_registers_for(count) - 8 * has_spare, loader_registers = count == 3 ? 32
                                                                                                        : has_spare
                                                                                                            ? 40
                                                                                                            : 24;
    static constexpr bool shares_registers = moves_registers(crews);

    using Stages = Pipeline<stages, stage_bytes, blocks>;
    using Sums = float[rows / 8][4];

    // The shuffle keeps the compiler from working the address out again in every step.
    __device__ static char *aligned_memory() {
        unsigned address = (unsigned(__cvta_generic_to_shared(dynamic_shared<char>())) + 1023) / 1024 * 1024;
        return static_cast<char *>(__cvta_shared_to_generic(__shfl_sync(whole_warp, address, 0)));
    }

    // The stages come first, then each crew's staging, the stages' barriers, and the crews'.
    __device__ static char *staging_of(char *memory, int crew) {
        return memory + stages * stage_bytes + crew * crew_bytes;
    }
    __device__ static PhaseBarrier *barriers_of(char *memory) {
        return reinterpret_cast<PhaseBarrier *>(staging_of(memory, count));
    }

    template <class Tiles>
    __device__ static Tile tile_of(const Tiles &tiles, unsigned index) {
        Tile tile = tiles.at(index);
        tile.row += block_down() * rows;
        tile.column += block_across() * columns;
        return tile;
    }

    template <class Feed>
    __device__ static void prefetch(const Feed &feed, Tile tile) {
        feed.prefetch_maps();
#pragma unroll 1
        for (int at = 0; at < least(tile.depth, ahead * sheet_depth); at += sheet_depth)
            feed.prefetch(tile, at);
    }

    template <class Tiles, class Feed>
    __device__ static void load(const Tiles &tiles, const Feed &feed, Stages &pipeline, char *memory) {
#pragma unroll 1
        for (unsigned index = blockIdx.x / blocks; index < tiles.count(); index += gridDim.x / blocks) {
            Tile tile = tile_of(tiles, index);
            auto course = feed.course_of(tile);
            bool is_last = index + gridDim.x / blocks >= tiles.count();
#pragma unroll 1
            for (int at = 0; at < int(tile.depth); at += step_depth, pipeline.advance()) {
                // Any earlier, what the next kernel brings into L2 would only delay this one's loads.
                if (is_last && int(tile.depth) - at <= step_depth + 4 * sheet_depth)
                    let_later_kernels_start();
                PhaseBarrier &barrier = pipeline.claim();
                barrier.arrive_and_expect(stage_bytes);
#pragma unroll
                for (int sheet = 0; sheet < sheets; sheet++)
                    feed.load(memory + pipeline.offset() + sheet * sheet_bytes, course, at + sheet * sheet_depth,
                              barrier);
            }
        }
        pipeline.close();
    }

    __device__ static void start_step(Sums &sums, SharedOperand right, SharedOperand left, bool adds) {
        admit_registers();
#pragma unroll
        for (int at = 0; at < step_depth; at += 16) {
            auto bytes = [=](bool is_deep) {
                return at / sheet_depth * sheet_bytes + at % sheet_depth * (is_deep ? value_bytes : row_bytes);
            };
            start_multiply_add<dtype, right_is_deep, left_is_deep>(sums, right.moved(bytes(right_is_deep)),
                                                                   left.moved(bytes(left_is_deep)), adds || at > 0);
        }
    }

    // `between()` runs in each step, while the tensor cores work.
    template <class Between>
    __device__ static void add_up(Sums &sums, int depth, Stages &pipeline, char *memory, int crew, Between between) {
        auto right = SharedOperand::swizzled(memory + crew * strip_bytes, strip_bytes);
        auto left = SharedOperand::swizzled(memory + right_bytes, strip_bytes);
#pragma unroll 1
        for (int at = 0; at < depth; at += step_depth, pipeline.advance()) {
            pipeline.wait();
            start_step(sums, right.moved(pipeline.offset()), left.moved(pipeline.offset()), at > 0);
            wait_for_earlier_products();
            if (at > 0)
                pipeline.release_previous();
            between();
        }
        wait_for_products(sums);
        pipeline.release_previous();
    }

    __device__ static void clear(Sums &sums) {
#pragma unroll
        for (int i = 0; i < rows / 2; i++)
            sums[i / 4][i % 4] = 0;
    }

    template <bool has_addend, class Tiles, class Output>
    __device__ static void work_by_boxes(const Tiles &tiles, const Output &output, OutputMaps maps, Stages &pipeline,
                                         char *memory, int warp) {
        int crew = warp / 4;
        Outbox<rows, box_rows, held_registers, has_addend> outbox(maps, output.reuse(), staging_of(memory, crew),
                                                                  barriers_of(memory) + 2 * (stages + crew), warp);
        Sums sums{};
#pragma unroll 1
        for (unsigned index = blockIdx.x / blocks; index < tiles.count(); index += gridDim.x / blocks) {
            Tile tile = tile_of(tiles, index);
            int own_column = int(tile.column) + 16 * warp + threadIdx.x % warp_size / 4;
            typename Output::Bias biases[2] = {output.bias_at(own_column, own_column < output.columns()),
                                               output.bias_at(own_column + 8, own_column + 8 < output.columns())};
            outbox.begin_tile(tile.row, tile.column + crew * crew_columns);
            add_up(sums, tile.depth, pipeline, memory, crew, [&] { outbox.advance(); });

            float shifts[2] = {output.shift_of(biases[0]), output.shift_of(biases[1])};
            outbox.take(sums, [&](float sum, int half, float addend) {
                return output.template result<has_addend>(sum, shifts[half], addend);
            });
        }
        outbox.close();
    }

    template <class Tiles, class Output>
    __device__ static void work_by_pieces(const Tiles &tiles, const Output &output, Stages &pipeline, char *memory,
                                          int warp) {
        constexpr int pitch = staging_pitch(16);
        int crew = warp / 4;
        Wide *staging = reinterpret_cast<Wide *>(staging_of(memory, crew)) + warp % 4 * piece_rows * pitch;
        Sums sums{};
#pragma unroll 1
        for (unsigned index = blockIdx.x / blocks; index < tiles.count(); index += gridDim.x / blocks) {
            Tile tile = tile_of(tiles, index);
            prefetch_addend<rows, crew_columns, crew_threads>(output, tile, crew * crew_columns);
            if (Tiles::may_be_empty && tile.depth == 0)
                clear(sums);
            else
                add_up(sums, tile.depth, pipeline, memory, crew, [] {});

            tile.column += 16 * warp;
            store_by_pieces<rows, piece_rows, 16>(output, tile, staging, [&](int piece) {
                put_groups<piece_rows / 8, pitch>(staging, sums, piece * piece_rows / 8);
            });
        }
    }
};
