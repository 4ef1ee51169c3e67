// Inference where a run is at least a vector long. A block takes a stretch of the flat tensor, and works out the line
// of each run in it once. A vector needs one of them, or the two that meet in it.

constexpr bool straddles = evenness.length % width != 0;
constexpr int64_t stretch = threads * batch * width;
constexpr int most_runs = stretch / greatest(smallest.length, width) + 2;

__global__ void __launch_bounds__(threads) normalise(Inference inference, Sizes sizes) {
    __shared__ Line lines[most_runs];
    View view = sizes.view();
    uint64_t start = uint64_t(blockIdx.x) * stretch, size = view.runs * period_of(view);
    int vectors = size % stretch == 0 ? threads * batch : least(size - start, stretch) / width; // of this block
    int count = vectors == threads * batch ? batch : (vectors + threads - 1 - threadIdx.x) / threads;

    wait_for_earlier_kernels();
    Batch<width, batch> mine(inference, start + threadIdx.x * width, threads * width, count);

    // Within the stretch 32 bits do: it sees no more than its own length of a longer run.
    uint64_t whole_length = greatest(view.length, 1), first_run = start / whole_length;
    unsigned length = least(whole_length, stretch),
             skipped = length - least((first_run + 1) * whole_length - start, length);
#pragma unroll 1
    for (unsigned run = threadIdx.x; run * length < skipped + stretch; run += threads)
        lines[run] = inference.line((first_run + run) % view.channels);
    __syncthreads();

    mine.store([&](int i) {
        unsigned at = skipped + (i * threads + threadIdx.x) * width, run = at / length, left = length - at % length;
        Line first = lines[run], second = lines[run + (straddles && left < width)];
        Array<Line, width> each;
#pragma unroll
        for (unsigned element = 0; element < width; element++)
            each[element] = straddles && element >= left ? second : first;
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
