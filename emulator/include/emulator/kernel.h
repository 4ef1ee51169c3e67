/* How the emulator finds a kernel. kilnc ends each unit with an EMULATOR_KERNEL for each one that is launched. */
#ifndef KILN_EMULATOR_KERNEL_H
#define KILN_EMULATOR_KERNEL_H

#include <stdint.h>

typedef struct {
    uint64_t unit; /* as in the pack's pack_host_image */
    const char *symbol, *name;
    void (*run)(void **parameters);
    int64_t most_threads; /* from __launch_bounds__; 0 if it has none */
} emulator_kernel;

#ifdef __cplusplus
#include <utility>

namespace emulator {

// The parameters lie in the host's memory, which a kernel's own code may not read.
template <class... Parameters, size_t... i>
__attribute__((no_sanitize("thread"))) void unpack(void (*kernel)(Parameters...), void **parameters,
                                                   std::index_sequence<i...>) {
    kernel(*static_cast<Parameters *>(parameters[i])...);
}

template <class... Parameters>
constexpr auto indices_of(void (*)(Parameters...)) {
    return std::index_sequence_for<Parameters...>{};
}

template <auto kernel>
void run(void **parameters) {
    unpack(kernel, parameters, indices_of(kernel));
}

constexpr int64_t most_threads(int64_t threads = 0, int64_t /* least_blocks */ = 0, int64_t /* cluster */ = 0) {
    return threads;
}

}

// Stands in the kernel's namespace. The last arguments are those of its __launch_bounds__.
#define EMULATOR_KERNEL(unit, symbol, name, ...)                                                                       \
    constexpr ::emulator_kernel emulator_record_##name{unit, symbol, #name, ::emulator::run<name>,                     \
                                                       ::emulator::most_threads(__VA_ARGS__)};                         \
    __attribute__((used, section("kiln_kernels"))) const ::emulator_kernel *emulator_entry_##name =                    \
        &emulator_record_##name;
#endif

#endif
