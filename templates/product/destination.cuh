// The tensor that takes a product's results, and the epilogue on the way there. Included after the op's `Extras`, which
// has `bias`, `residual`, `slope` and `partial`, each bound or constant.

namespace stored {
constexpr Type dtype = out_dtype;
using Value = Element<dtype>;
#include "epilogue/store.cuh"
}
#include "epilogue/entry.cuh"

constexpr int output_width = 16 / size_of(out_dtype), partial_width = 16 / size_of(wide);

// An offset in the tensor, or a part of one.
struct Spot {
    int64_t offset;
    bool exists;
};

struct Destination : Extras {
    Element<out_dtype> *output;
    Wide alpha, beta;

    using Bias = Entry<param_dtype>;

    __device__ bool has_addend() const { return beta != 0 || residual; }

    __device__ Bias bias_at(int64_t index, bool wanted = true) const {
        Bias entry;
        entry.load(bias, index, wanted);
        return entry;
    }

    // What is added to alpha * sum. Without a bias, -0 keeps a sum's bits. On the tensor cores the sign of a zero may
    // depend on how far the depth was padded, and +0 hides it.
    __device__ Wide shift_of(const Bias &entry) const {
        if (on_tensor_cores)
            return bias ? alpha * entry.value() + Wide(0) : Wide(0);
        return bias ? alpha * entry.value() : -Wide(0);
    }

    template <bool adds>
    __device__ Wide result(Wide sum, Wide shift, Wide addend) const {
        Wide value = fma(alpha, sum, shift);
        return activate<act>(adds ? fma(residual ? Wide(1) : beta, addend, value) : value, slope);
    }

    // `count` runs of neighbours: `sums_of(i)` go to `spot_of(i)`, and element j of them has `shift_at(i, j)`.
    template <int count, int width, class SumsOf, class ShiftAt, class SpotOf>
    __device__ void store(SumsOf sums_of, ShiftAt shift_at, SpotOf spot_of) const {
        Array<Wide, width> values[count];
        Spot spots[count];
#pragma unroll
        for (int i = 0; i < count; i++) {
            values[i] = sums_of(i);
            spots[i] = spot_of(i);
#pragma unroll
            for (int j = 0; j < width; j++)
                values[i][j] = fma(alpha, values[i][j], shift_at(i, j));
        }
        if (beta != 0)
            add(values, beta, output, spots);
        if (residual)
            add(values, 1, residual, spots);
        stored::Epilogue<act, Reuse::likely> epilogue{output, residual, beta, slope};
#pragma unroll
        for (int i = 0; i < count; i++)
            epilogue.store_activated(values[i], spots[i].offset, spots[i].exists);
    }

    // All the loads start before the first is awaited.
    template <int count, int width>
    __device__ static void add(Array<Wide, width> (&values)[count], Wide factor, const Element<out_dtype> *tensor,
                               const Spot (&spots)[count]) {
        Vector<out_dtype, width> terms[count]{};
#pragma unroll
        for (int i = 0; i < count; i++)
            terms[i].load(tensor + spots[i].offset, spots[i].exists);
#pragma unroll
        for (int i = 0; i < count; i++)
            add_scaled(values[i], factor, terms[i]);
    }
};
