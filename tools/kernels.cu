// The bulk work of `kiln verify` and `kiln bench`. It is embedded in kiln as PTX, so that any GPU runs it.
//
// Types are chosen at run time: the branches are uniform, and one kernel for all types keeps the driver's JIT short.
#include <kiln/types.cuh>

#include "kernels.h"
#include "random.h"

using namespace kiln;

// ---- Elements, as bits in the low end of a word ----

static __device__ bool is_float(Type type) { return type <= f64; }

static __device__ uint64_t truncate(uint64_t bits, Type type) { return bits & (~0ull >> (64 - 8 * size_of(type))); }

static __device__ uint64_t load(const Array &array, uint64_t i) {
    switch (size_of(Type(array.type))) {
    case 1:
        return reinterpret_cast<const uint8_t *>(array.address)[i];
    case 2:
        return reinterpret_cast<const uint16_t *>(array.address)[i];
    case 4:
        return reinterpret_cast<const uint32_t *>(array.address)[i];
    default:
        return reinterpret_cast<const uint64_t *>(array.address)[i];
    }
}

static __device__ void store(const Array &array, uint64_t i, uint64_t bits) {
    switch (size_of(Type(array.type))) {
    case 1:
        reinterpret_cast<uint8_t *>(array.address)[i] = bits;
        break;
    case 2:
        reinterpret_cast<uint16_t *>(array.address)[i] = bits;
        break;
    case 4:
        reinterpret_cast<uint32_t *>(array.address)[i] = bits;
        break;
    default:
        reinterpret_cast<uint64_t *>(array.address)[i] = bits;
    }
}

static __device__ double decode(uint64_t bits, Type type) {
    switch (type) {
    case f16:
        return __half2float(__ushort_as_half(bits));
    case bf16:
        return __uint_as_float(bits << 16);
    case f32:
        return __uint_as_float(bits);
    case f64:
        return __longlong_as_double(bits);
    case i8:
        return int8_t(bits);
    case i16:
        return int16_t(bits);
    case i32:
        return int32_t(bits);
    case i64:
        return int64_t(bits);
    default:
        return bits;
    }
}

static __device__ uint64_t encode(double value, Type type) {
    switch (type) {
    case f16:
        return __half_as_ushort(__float2half_rn(value));
    case bf16:
        return __bfloat16_as_ushort(__float2bfloat16_rn(value));
    case f32:
        return __float_as_uint(value);
    case f64:
        return __double_as_longlong(value);
    default:
        return truncate(value < 0 ? uint64_t(int64_t(value)) : uint64_t(value), type);
    }
}

// ---- Patterns ----

static __device__ uint64_t pattern_at(const Pattern &pattern, Type type, uint64_t i) {
    uint64_t random = random_bits(pattern.seed, i);
    if (pattern.poison) {
        // 0x7ff8 begins a NaN in each floating-point type, so any of them reads as NaN, even from an array of bytes.
        // The last bit is clear, unlike that of the NaN that arithmetic gives.
        uint64_t bits = (random | 0x7ff87ff87ff87ff8) & 0xfffefffefffefffe;
        return truncate(size_of(type) == 1 && i % 2 ? bits >> 8 : bits, type);
    }
    return encode(random_number(random, pattern.low, pattern.high, !is_float(type)), type);
}

// ---- Sweeps ----

static __device__ uint64_t first_index() { return uint64_t(blockIdx.x) * SWEEP_THREADS + threadIdx.x; }
static __device__ uint64_t index_step() { return uint64_t(gridDim.x) * SWEEP_THREADS; }

// All of a warp's threads must call this.
template <class Number>
static __device__ void add_to(void *total, Number part) {
    for (int distance = 16; distance > 0; distance /= 2)
        part += __shfl_xor_sync(~0u, part, distance);
    if (threadIdx.x % 32 == 0 && part != 0)
        atomicAdd(static_cast<Number *>(total), part);
}

static __device__ void raise_to(uint64_t *greatest, uint64_t value) {
    // The plain read spares most threads the atomic.
    if (value > *static_cast<volatile uint64_t *>(greatest))
        atomicMax(reinterpret_cast<unsigned long long *>(greatest), value);
}

extern "C" __global__ void fill(FillJob job) {
    Type type = Type(job.array.type);
    for (uint64_t i = first_index(); i < job.array.count; i += index_step()) {
        uint64_t bits = pattern_at(job.pattern, type, i);
        if (job.as_exact)
            reinterpret_cast<double2 *>(job.array.address)[i] = make_double2(decode(bits, type), 0);
        else
            store(job.array, i, bits);
    }
}

extern "C" __global__ void find_changes(ChangesJob job) {
    unsigned long long count = 0, last = 0;
    for (uint64_t i = first_index(); i < job.array.count; i += index_step())
        if (load(job.array, i) != pattern_at(job.pattern, Type(job.array.type), i)) {
            count++;
            last = i;
        }
    auto *changes = reinterpret_cast<Changes *>(job.changes);
    add_to(&changes->count, count);
    if (count)
        raise_to(&changes->last, last);
}

// random_bits is one-to-one in its seed, so a change to a single element always shows.
extern "C" __global__ void checksum(ChecksumJob job) {
    unsigned long long sum = 0;
    for (uint64_t i = first_index(); i < job.array.count; i += index_step())
        sum += random_bits(load(job.array, i), i);
    add_to(reinterpret_cast<void *>(job.checksum), sum);
}

// {value, terms}
static __device__ double2 reference_at(const Array &reference, uint64_t i) {
    if (reference.type == TYPE_EXACT)
        return reinterpret_cast<const double2 *>(reference.address)[i];
    return make_double2(decode(load(reference, i), Type(reference.type)), 0);
}

extern "C" __global__ void compare(CompareJob job) {
    Type type = Type(job.array.type);
    double difference_squares = 0, reference_squares = 0, term_squares = 0;
    unsigned long long unwritten = 0, worst = 0;
    for (uint64_t i = first_index(); i < job.array.count; i += index_step()) {
        uint64_t bits = load(job.array, i);
        double2 reference = reference_at(job.reference, i);
        double difference = decode(bits, type) - reference.x;
        // Unequal 64-bit integers can round to one double.
        if (!is_float(type) && job.reference.type == type && difference == 0 && bits != load(job.reference, i))
            difference = 1;
        difference_squares += difference * difference;
        reference_squares += reference.x * reference.x;
        term_squares += reference.y * reference.y;
        if (!(fabs(difference) < 1) && job.before.poison && bits == pattern_at(job.before, type, i))
            unwritten++;
        // Without its sign a double's bits order as its size does, and NaN comes last.
        uint64_t size = uint64_t(__double_as_longlong(difference)) << 1;
        worst = max(worst, (unsigned long long)(size >> WORST_INDEX_BITS << WORST_INDEX_BITS | i));
    }
    auto *comparison = reinterpret_cast<Comparison *>(job.comparison);
    add_to(&comparison->difference_squares, difference_squares);
    add_to(&comparison->reference_squares, reference_squares);
    add_to(&comparison->term_squares, term_squares);
    add_to(&comparison->unwritten, unwritten);
    for (int distance = 16; distance > 0; distance /= 2)
        worst = max(worst, __shfl_xor_sync(~0u, worst, distance));
    if (threadIdx.x % 32 == 0)
        raise_to(&comparison->worst, worst);
}

// Follows `compare`.
extern "C" __global__ void read_worst(CompareJob job) {
    if (first_index() > 0)
        return;
    auto *comparison = reinterpret_cast<Comparison *>(job.comparison);
    uint64_t i = comparison->worst & ((1ull << WORST_INDEX_BITS) - 1);
    comparison->worst_value = decode(load(job.array, i), Type(job.array.type));
    comparison->worst_reference = reference_at(job.reference, i).x;
    comparison->worst_terms = reference_at(job.reference, i).y;
}

// ---- The yardstick ----

// A block copies one tile and ends. Both loads are issued before the first store.
extern "C" __global__ void __launch_bounds__(COPY_THREADS) copy(CopyJob job) {
    uint64_t first = uint64_t(blockIdx.x) * (COPY_THREADS * COPY_VECTORS_PER_THREAD) + threadIdx.x;
    auto *from = reinterpret_cast<const uint4 *>(job.from) + first;
    auto *to = reinterpret_cast<uint4 *>(job.to) + first;
    __builtin_assume(__isGlobal(from) && __isGlobal(to));
    uint4 vectors[COPY_VECTORS_PER_THREAD];
    for (int i = 0; i < COPY_VECTORS_PER_THREAD; i++)
        if (first + i * COPY_THREADS < job.vectors)
            vectors[i] = from[i * COPY_THREADS];
    for (int i = 0; i < COPY_VECTORS_PER_THREAD; i++)
        if (first + i * COPY_THREADS < job.vectors)
            to[i * COPY_THREADS] = vectors[i];
}
