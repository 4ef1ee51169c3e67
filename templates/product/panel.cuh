// One step of an operand in shared memory. It keeps the order that it has in global memory, but the 16-byte chunks of
// each row are permuted, so that the same chunk of neighbouring rows falls in different banks: `spread` chunks apart.
template <int lines, int step_depth, bool deep, int spread>
struct Panel {
    static constexpr bool is_deep = deep, is_turned = false;
    static constexpr int outer = deep ? lines : step_depth, inner = deep ? step_depth : lines;
    static constexpr int width = chunk_values, chunks = inner / width, bytes = 16 * outer * chunks;

    // In bytes, of element `i` of row `o`.
    __device__ static unsigned offset(unsigned o, unsigned i) {
        constexpr unsigned rows_alike = greatest(8 / chunks, 1), places = least(chunks, 8);
        unsigned chunk = (i / chunk_values) ^ (o / rows_alike * spread % places);
        return 16 * (o * chunks + chunk) + i % chunk_values * value_bytes;
    }

    __device__ static unsigned place(unsigned line, unsigned depth) {
        return deep ? offset(line, depth) : offset(depth, line);
    }

    // The offset of the sum of two positions that share no bit. Where `by` is a constant, most of it ends up in the
    // instruction, and a few registers serve all of a thread's accesses.
    __device__ static unsigned moved(unsigned own, unsigned by) {
        constexpr unsigned permuted = spread ? 16 * (least(chunks, 8) - 1) : 0;
        return (own ^ (by & permuted)) + (by & ~permuted);
    }
};

// One step of a deep operand, turned so that its rows run across the lines. A chunk of padding spreads them over the
// banks.
template <int lines, int step_depth>
struct TurnedPanel {
    static constexpr bool is_deep = false, is_turned = true;
    static constexpr int outer = step_depth, inner = lines, pitch = lines * value_bytes + 16, bytes = outer * pitch;

    __device__ static unsigned place(unsigned line, unsigned depth) { return depth * pitch + line * value_bytes; }
    __device__ static unsigned moved(unsigned own, unsigned by) { return own + by; }
};
