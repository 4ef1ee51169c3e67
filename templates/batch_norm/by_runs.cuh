// Inference where a run is at least a vector long. A block takes a stretch of the flat tensor, and each vector looks up
// its own line, or the two of the runs that meet in it.

constexpr bool straddles = evenness.length % width != 0;
constexpr int64_t stretch = threads * batch * width;

__global__ void __launch_bounds__(threads) normalise(Inference inference, Sizes sizes) {
    View view = sizes.view();
    uint64_t start = uint64_t(blockIdx.x) * stretch, size = view.runs * period_of(view);
    int vectors = size % stretch == 0 ? threads * batch : least(size - start, stretch) / width; // of this block
    int count = vectors == threads * batch ? batch : (vectors + threads - 1 - threadIdx.x) / threads;

    // From here on 32 bits do: a stretch sees no more than its own length of a longer run, or of more channels.
    uint64_t run = start / view.length, first_channel = run % view.channels;
    unsigned length = least(view.length, stretch), channels = least(view.channels, stretch + 1);
    unsigned skipped = length - least((run + 1) * view.length - start, length);
    auto line_after = [&](unsigned runs) {
        int64_t channel = first_channel + runs % channels;
        return inference.line(channel < view.channels ? channel : channel - view.channels);
    };

    wait_for_earlier_kernels();
    Batch<width, batch> mine(inference, start + threadIdx.x * width, threads * width, count);
    Line lines[batch][2];
    unsigned ends[batch];
#pragma unroll
    for (int i = 0; i < batch; i++) {
        unsigned at = skipped + (i * threads + threadIdx.x) * width;
        ends[i] = length - at % length;
        lines[i][0] = line_after(at / length);
        if (straddles)
            lines[i][1] = line_after(at / length + 1);
    }
    mine.store([&](int i) {
        Array<Line, width> each;
#pragma unroll
        for (unsigned j = 0; j < width; j++)
            each[j] = straddles && j >= ends[i] ? lines[i][1] : lines[i][0];
        return each;
    });
    inference.finish_tail<width>(view);
}

auto recipe() {
    auto view = view_of(n, c, spatial);
    require(width == 1 || view.length >= width, "spatial={spatial} is shorter than a vector");
    require(width == 1 || tensors_aligned(width * element_bytes), "the tensors must be 16-byte aligned");
    launch(normalise, ceil_div(n * c * spatial, stretch), threads, dependent);
}
