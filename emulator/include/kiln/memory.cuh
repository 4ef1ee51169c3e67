// The twin of templates/include/kiln/memory.cuh.
#pragma once

namespace kiln {

enum class Reuse { likely, never };

template <Reuse, int bytes>
void load_if(bool wanted, unsigned *words, const void *address) {
    if (!wanted)
        return;
    unsigned loaded[(bytes + 3) / 4]{}; // keeps `words` in registers
    emulator_load(loaded, address, bytes, bytes);
    for (int i = 0; i < (bytes + 3) / 4; i++)
        words[i] = loaded[i];
}

template <Reuse, int bytes>
void store_if(bool wanted, const unsigned *words, void *address) {
    if (!wanted)
        return;
    unsigned stored[(bytes + 3) / 4];
    for (int i = 0; i < (bytes + 3) / 4; i++)
        stored[i] = words[i];
    emulator_store(address, stored, bytes, bytes);
}

// The GPU ignores a prefetch of a wrong address.
inline void prefetch(const void *) {}

}
