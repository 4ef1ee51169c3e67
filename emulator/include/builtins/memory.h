// Atomics, fences, and accesses with cache hints.
#pragma once

#include <emulator/calls.h>

namespace emulator {

// Only the address decides an atomic's type: the operands are converted to it.
template <class T>
struct Operand {
    using type = T;
};

template <class T, class Change>
inline T update(T *address, Change change, bool compares = false) {
    T old;
    emulator_atomic_load(&old, address, sizeof(T));
    T changed = change(old);
    emulator_atomic_store(address, &changed, sizeof(T), compares);
    return old;
}

// Integers wrap, which C++ does not promise for signed ones.
template <class T>
inline T sum(T a, T b) {
    return a + b;
}
inline int sum(int a, int b) { return unsigned(a) + b; }

}

// ---- Atomics. One device and no host take part, so the three scopes are alike. ----

#define EMULATOR_SCOPES(name)                                                                                          \
    template <class... Arguments>                                                                                      \
    inline auto name##_block(Arguments... arguments) {                                                                 \
        return name(arguments...);                                                                                     \
    }                                                                                                                  \
    template <class... Arguments>                                                                                      \
    inline auto name##_system(Arguments... arguments) {                                                                \
        return name(arguments...);                                                                                     \
    }
#define EMULATOR_ATOMIC(name, formula)                                                                                 \
    template <class T>                                                                                                 \
    inline T name(T *address, typename emulator::Operand<T>::type value) {                                             \
        return emulator::update(address, [=]([[maybe_unused]] T old) { return T(formula); });                          \
    }                                                                                                                  \
    EMULATOR_SCOPES(name)
EMULATOR_ATOMIC(atomicAdd, emulator::sum(old, value))
EMULATOR_ATOMIC(atomicSub, unsigned(old) - value)
EMULATOR_ATOMIC(atomicExch, value)
EMULATOR_ATOMIC(atomicMin, old < value ? old : value)
EMULATOR_ATOMIC(atomicMax, old > value ? old : value)
EMULATOR_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
EMULATOR_ATOMIC(atomicAnd, (old & value))
EMULATOR_ATOMIC(atomicOr, old | value)
EMULATOR_ATOMIC(atomicXor, old ^ value)

template <class T>
inline T atomicCAS(T *address, typename emulator::Operand<T>::type expected,
                   typename emulator::Operand<T>::type value) {
    return emulator::update(
        address, [=](T old) { return old == expected ? value : old; }, true);
}
EMULATOR_SCOPES(atomicCAS)
#undef EMULATOR_ATOMIC
#undef EMULATOR_SCOPES

inline void __threadfence_block() { emulator_fence(); }
inline void __threadfence() { emulator_fence(); }
inline void __threadfence_system() { emulator_fence(); }

// ---- Hints, which change no result ----

#define EMULATOR_LOAD(name)                                                                                            \
    template <class T>                                                                                                 \
    inline T name(const T *address) {                                                                                  \
        return *address;                                                                                               \
    }
#define EMULATOR_STORE(name)                                                                                           \
    template <class T>                                                                                                 \
    inline void name(T *address, typename emulator::Operand<T>::type value) {                                          \
        *address = value;                                                                                              \
    }
EMULATOR_LOAD(__ldg)
EMULATOR_LOAD(__ldca)
EMULATOR_LOAD(__ldcg)
EMULATOR_LOAD(__ldcs)
EMULATOR_LOAD(__ldcv)
EMULATOR_LOAD(__ldlu)
EMULATOR_STORE(__stcg)
EMULATOR_STORE(__stcs)
EMULATOR_STORE(__stwb)
EMULATOR_STORE(__stwt)
#undef EMULATOR_STORE
#undef EMULATOR_LOAD

inline void __nanosleep(unsigned) {}

#define EMULATOR_ONLY_ASSUMED __attribute__((error("the emulator has this only inside __builtin_assume")))
EMULATOR_ONLY_ASSUMED unsigned __isGlobal(const void *address);
EMULATOR_ONLY_ASSUMED unsigned __isShared(const void *address);
#undef EMULATOR_ONLY_ASSUMED

[[noreturn]] inline void __trap() { emulator_trap("called __trap()"); }
