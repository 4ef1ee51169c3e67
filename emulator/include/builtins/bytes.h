// memcpy and memset, checked. g++ would leave its own unchecked.
#pragma once

namespace emulator {

template <size_t count>
struct __attribute__((may_alias)) Bytes {
    char at[count];
};

// A copy of one whole object is an assignment, which costs nothing between local variables.
template <class To>
void *checked_memcpy(To *to, const void *from, size_t bytes) {
    if (__builtin_constant_p(bytes) && bytes == sizeof(To))
        *reinterpret_cast<Bytes<sizeof(To)> *>(to) = *static_cast<const Bytes<sizeof(To)> *>(from);
    else
        emulator_copy(to, from, bytes);
    return to;
}

inline void *checked_memcpy(void *to, const void *from, size_t bytes) {
    emulator_copy(to, from, bytes);
    return to;
}

inline void *checked_memset(void *to, int value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        static_cast<char *>(to)[i] = char(value);
    return to;
}

}

using emulator::checked_memcpy, emulator::checked_memset;
namespace std {
using emulator::checked_memcpy, emulator::checked_memset;
}
#define memcpy checked_memcpy
#define memset checked_memset
