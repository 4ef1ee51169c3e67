// What the templates of inference share. It needs no statistics of x, so a thread reads a batch of vectors, finds their
// channels' lines meanwhile, and writes them.

#include "norm/view.cuh"

#include "epilogue/entry.cuh"
#include "norm/output.cuh"

struct Inference {
    const Value *x;
    Output output;
    const Element<stat_dtype> *running_mean, *running_var;

    __device__ Line line(int64_t channel) const {
        Entry<param_dtype> gain{1}, shift;
        Entry<stat_dtype> mean, variance;
        gain.load(output.scale, channel);
        shift.load(output.bias, channel);
        mean.load(running_mean, channel);
        variance.load(running_var, channel);
        return output.line(gain.value(), shift.value(), mean.value(), output.inv_std(variance.value()));
    }

    // The elements after the last whole vector.
    template <int width>
    __device__ void finish_tail(const View &view) const {
        int64_t size = view.runs * period_of(view), offset = size - 1 - threadIdx.x;
        if (blockIdx.x == 0 && threadIdx.x < size % width) {
            Array<Line, 1> lines{line(offset / view.length % view.channels)};
            output.epilogue<Reuse::likely>().store(normalised(Vector<dtype, 1>::at(x + offset), lines), offset);
        }
    }
};

// A thread's vectors: `count` of them, `step` elements apart.
template <int width, int batch>
class Batch {
    static constexpr Reuse reuse = Reuse::never;

  public:
    __device__ Batch(const Inference &inference, int64_t first, int64_t step, int count)
        : epilogue(inference.output.epilogue<reuse>()), first(first), step(step), count(count) {
        load(inference.x, held);
        if (epilogue.residual)
            load(epilogue.residual, added);
    }

    // lines_of(i) has the lines of vector `i`.
    template <class Lines>
    __device__ void store(Lines lines_of) const {
        if (epilogue.beta != 0) {
            each(lines_of, [&](int i, auto values, int64_t offset) {
                if (i < count)
                    epilogue.store(values, offset);
            });
        } else if (epilogue.residual) {
            each(lines_of,
                 [&](int i, auto values, int64_t offset) { epilogue.store_sum(values, added[i], offset, i < count); });
        } else {
            each(lines_of,
                 [&](int i, auto values, int64_t offset) { epilogue.store_activated(values, offset, i < count); });
        }
    }

  private:
    Epilogue<act, reuse> epilogue;
    int64_t first, step;
    int count;
    Vector<dtype, width> held[batch]{}, added[batch]{};

    template <class Lines, class Visit>
    __device__ void each(Lines lines_of, Visit visit) const {
#pragma unroll
        for (int i = 0; i < batch; i++)
            visit(i, normalised(held[i], lines_of(i)), first + i * step);
    }

    __device__ void load(const Value *tensor, Vector<dtype, width> *vectors) const {
#pragma unroll
        for (int i = 0; i < batch; i++)
            vectors[i].template load<reuse>(tensor + first + i * step, i < count);
    }
};
