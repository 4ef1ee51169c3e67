// Barriers, and exchanges within a warp.
#pragma once

#include <emulator/calls.h>

// ---- Barriers ----

// Default arguments are evaluated where the call is.
#define EMULATOR_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()

inline void __syncthreads(EMULATOR_CALLER) { emulator_sync_block(false, file, line); }
inline int __syncthreads_count(int vote, EMULATOR_CALLER) { return emulator_sync_block(vote, file, line); }
inline int __syncthreads_or(int vote, EMULATOR_CALLER) { return emulator_sync_block(vote, file, line) != 0; }
inline int __syncthreads_and(int vote, EMULATOR_CALLER) { return emulator_sync_block(!vote, file, line) == 0; }
inline void __syncwarp(unsigned mask = 0xffffffff) { emulator_sync_warp(mask); }

// CUDA never promises that lanes run together.
inline unsigned __activemask() { return 1u << emulator_lane(); }

namespace emulator {

template <size_t bytes>
struct WordOf;
template <>
struct WordOf<2> {
    using type = uint16_t;
};
template <>
struct WordOf<4> {
    using type = uint32_t;
};
template <>
struct WordOf<8> {
    using type = uint64_t;
};

template <class T>
inline uint64_t bits_of(T value) {
    return __builtin_bit_cast(typename WordOf<sizeof(T)>::type, value);
}

// A shuffle cuts the warp into segments of `width` lanes. `choose` gets this lane, and its segment's first and last.
template <class T, class Choose>
inline T shuffle(unsigned mask, T value, int width, Choose choose) {
    if (width < 1 || width > EMULATOR_WARP_SIZE || (width & (width - 1)))
        emulator_trap("shuffled with a width that is not 1, 2, 4, 8, 16 or 32");
    unsigned lane = emulator_lane(), first = lane & -width;
    uint64_t bits = emulator_shuffle(mask, bits_of(value), choose(lane, first, first + width - 1));
    return __builtin_bit_cast(T, typename WordOf<sizeof(T)>::type(bits));
}

// The lanes that take part, and those of them whose value is `wanted`.
struct Poll {
    unsigned present, matching;
};

inline Poll poll(unsigned mask, uint64_t value, uint64_t wanted, const char *what) {
    uint64_t all[EMULATOR_WARP_SIZE];
    unsigned present = emulator_gather(mask, value, all, what), matching = 0;
    for (unsigned lane = 0; lane < EMULATOR_WARP_SIZE; lane++)
        if (present >> lane & 1 && all[lane] == wanted)
            matching |= 1u << lane;
    return {present, matching};
}

template <class T, class Combine>
inline T reduce(unsigned mask, T value, Combine combine) {
    uint64_t all[EMULATOR_WARP_SIZE];
    unsigned others = emulator_gather(mask, value, all, "a reduction") & ~__activemask();
    for (; others; others &= others - 1)
        value = combine(value, T(all[__builtin_ctz(others)]));
    return value;
}

}

// ---- Shuffles. The unary plus promotes small integers, as CUDA's overloads do. ----

#define EMULATOR_SHUFFLE(name, source)                                                                                 \
    template <class T>                                                                                                 \
    inline auto name(unsigned mask, T value, unsigned operand, int width = EMULATOR_WARP_SIZE) {                       \
        return emulator::shuffle(                                                                                      \
            mask, +value, width,                                                                                       \
            [n = operand % EMULATOR_WARP_SIZE]([[maybe_unused]] unsigned lane, [[maybe_unused]] unsigned first,        \
                                               [[maybe_unused]] unsigned last) { return source; });                    \
    }
EMULATOR_SHUFFLE(__shfl_sync, first + (n & (last - first)))
EMULATOR_SHUFFLE(__shfl_up_sync, lane >= first + n ? lane - n : lane)
EMULATOR_SHUFFLE(__shfl_down_sync, lane + n <= last ? lane + n : lane)
EMULATOR_SHUFFLE(__shfl_xor_sync, (lane ^ n) <= last ? lane ^ n : lane)
#undef EMULATOR_SHUFFLE

// ---- Votes ----

inline unsigned __ballot_sync(unsigned mask, int vote) {
    return emulator::poll(mask, vote != 0, true, "a vote").matching;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <class T>
inline unsigned __match_any_sync(unsigned mask, T value) {
    uint64_t bits = emulator::bits_of(+value);
    return emulator::poll(mask, bits, bits, "a match").matching;
}

template <class T>
inline unsigned __match_all_sync(unsigned mask, T value, int *all_match) {
    uint64_t bits = emulator::bits_of(+value);
    emulator::Poll lanes = emulator::poll(mask, bits, bits, "a match");
    *all_match = lanes.matching == lanes.present;
    return *all_match ? lanes.present : 0;
}

// ---- Reductions ----

#define EMULATOR_REDUCTION(name, T, formula)                                                                           \
    inline T __reduce_##name##_sync(unsigned mask, T value) {                                                          \
        return emulator::reduce(mask, value, [](T a, T b) { return T(formula); });                                     \
    }
EMULATOR_REDUCTION(add, int, unsigned(a) + b)
EMULATOR_REDUCTION(min, int, a < b ? a : b)
EMULATOR_REDUCTION(max, int, a > b ? a : b)
EMULATOR_REDUCTION(add, unsigned, a + b)
EMULATOR_REDUCTION(min, unsigned, a < b ? a : b)
EMULATOR_REDUCTION(max, unsigned, a > b ? a : b)
EMULATOR_REDUCTION(and, unsigned, (a & b))
EMULATOR_REDUCTION(or, unsigned, a | b)
EMULATOR_REDUCTION(xor, unsigned, a ^ b)
#undef EMULATOR_REDUCTION
