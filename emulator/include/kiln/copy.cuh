// The twin of templates/include/kiln/copy.cuh. A copy is done at once.
#pragma once

namespace kiln {

template <bool through_l1>
void start_copy(void *to, const void *from, unsigned bytes) {
    if (bytes > 16 || bytes % 2)
        emulator_trap("started a copy of an odd number of bytes, or of more than 16");
    unsigned words[4]{};
    if (bytes)
        emulator_load(words, from, 16, 16);
    memset(reinterpret_cast<char *>(words) + bytes, 0, 16 - bytes);
    emulator_store(to, words, 16, 16);
}

inline void start_copy_if(bool wanted, void *to, const void *from) { start_copy<false>(to, from, wanted ? 16 : 0); }

inline void start_word_copy_if(bool wanted, void *to, const void *from) {
    unsigned word = 0;
    if (wanted)
        emulator_load(&word, from, 4, 4);
    emulator_store(to, &word, 4, 4);
}

inline void close_copies() {}

template <int latest>
void wait_for_copies() {}

inline void prefetch_range(const void *, unsigned) {}

}
