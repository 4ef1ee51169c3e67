/* The CUDA driver's calls, as far as libkiln makes them. There is one device with one context, a launch has ended when
 * it returns, and one lock lets any thread call. */
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "graphs.h"
#include "library.h"

#define EXPORTED __attribute__((visibility("default")))

/* The prototypes are libkiln's own. */
#define DECLARE(name, suffix, parameters) EXPORTED cuda_result name##suffix parameters;
CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
EXPORTED cuda_result cuDeviceGetName(char *name, int bytes, int device);
EXPORTED cuda_result cuDeviceTotalMem_v2(size_t *bytes, int device);

enum { INVALID_VALUE = 1, INVALID_DEVICE = 101, INVALID_IMAGE = 200, NOT_FOUND = 500, LAUNCH_FAILED = 719 };
enum { CAPTURE_UNSUPPORTED = 900, CAPTURE_INVALIDATED = 901 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Device gpu = {.multiprocessors = KILN_EMULATOR_MOST_MULTIPROCESSORS, .seed = 1};
static Regions confinement;

/* ---- Errors ----
 *
 * An error's "name" is the calling thread's latest message, which is how a report reaches kiln_last_error. */

static pthread_key_t message_key;

__attribute__((constructor)) static void make_message_key(void) { pthread_key_create(&message_key, free); }

__attribute__((format(printf, 2, 3))) static cuda_result refuse(cuda_result result, const char *pattern, ...) {
    char message[REPORT_BYTES];
    va_list values;
    va_start(values, pattern);
    vsnprintf(message, sizeof message, pattern, values);
    va_end(values);
    free(pthread_getspecific(message_key));
    pthread_setspecific(message_key, strdup(message));
    return result;
}

static cuda_result check_memory(bool was_there) {
    return was_there ? 0 : refuse(DRIVER_ERROR_OUT_OF_MEMORY, "the emulator is out of memory");
}

cuda_result cuGetErrorName(cuda_result result, const char **name) {
    (void)result;
    *name = pthread_getspecific(message_key);
    return *name ? 0 : INVALID_VALUE;
}

/* ---- The device and its context ---- */

static cuda_result read_setting(const char *name, uint64_t least, uint64_t most, uint64_t *value) {
    const char *text = getenv(name);
    if (!text || !*text)
        return 0;
    *value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || *value < least || *value > most)
        return refuse(INVALID_VALUE, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least,
                      most, text);
    return 0;
}

cuda_result cuInit(unsigned flags) {
    (void)flags;
    uint64_t multiprocessors = gpu.multiprocessors, seed = gpu.seed;
    if (read_setting(KILN_EMULATOR_MULTIPROCESSORS, 1, KILN_EMULATOR_MOST_MULTIPROCESSORS, &multiprocessors) ||
        read_setting(KILN_EMULATOR_SEED, 0, INT64_MAX, &seed))
        return INVALID_VALUE;
    gpu = (Device){.multiprocessors = (unsigned)multiprocessors, .seed = seed};
    return 0;
}

cuda_result cuDriverGetVersion(int *version) {
    *version = PACK_EMULATOR_DRIVER;
    return 0;
}

cuda_result cuDeviceGet(int *device, int ordinal) {
    *device = 0;
    return ordinal == 0 ? 0 : refuse(INVALID_DEVICE, "the emulator has one device");
}

cuda_result cuDeviceGetName(char *name, int bytes, int device) {
    (void)device;
    snprintf(name, (size_t)bytes, "Kiln's emulator");
    return 0;
}

cuda_result cuDeviceTotalMem_v2(size_t *bytes, int device) {
    (void)device;
    *bytes = total_device_bytes();
    return 0;
}

cuda_result cuDeviceGetAttribute(int *value, int attribute, int device) {
    (void)device;
    const int attributes[][2] = {
        {DRIVER_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, PACK_HOST_SM / 10},
        {DRIVER_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, PACK_HOST_SM % 10},
        {DRIVER_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, (int)gpu.multiprocessors},
        {DRIVER_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, THREADS_PER_MULTIPROCESSOR},
        {DRIVER_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, SHARED_PER_BLOCK},
        {DRIVER_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, SHARED_PER_MULTIPROCESSOR},
        {DRIVER_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, L2_BYTES},
    };
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (attributes[i][0] == attribute) {
            *value = attributes[i][1];
            return 0;
        }
    return refuse(INVALID_VALUE, "the emulator has no device attribute %d", attribute);
}

cuda_result cuCtxGetCurrent(void **context) {
    *context = &gpu;
    return 0;
}

cuda_result cuDevicePrimaryCtxRetain(void **context, int device) {
    (void)device;
    return cuCtxGetCurrent(context);
}

cuda_result cuCtxGetDevice(int *device) { return cuDeviceGet(device, 0); }

cuda_result cuCtxGetId(void *context, unsigned long long *id) {
    (void)context;
    *id = 1;
    return 0;
}

/* ---- Memory ---- */

cuda_result cuMemAlloc_v2(cuda_address *address, size_t bytes) {
    pthread_mutex_lock(&lock);
    *address = allocate_on_device(bytes);
    pthread_mutex_unlock(&lock);
    return *address
               ? 0
               : refuse(DRIVER_ERROR_OUT_OF_MEMORY, "the emulator has no room for %zu bytes, of %" PRIu64 " in all",
                        bytes, total_device_bytes());
}

cuda_result cuMemFree_v2(cuda_address address) {
    pthread_mutex_lock(&lock);
    bool freed = free_on_device(address);
    pthread_mutex_unlock(&lock);
    return freed ? 0 : refuse(INVALID_VALUE, "no allocation starts at 0x%llx", address);
}

static cuda_result copy(void *to, const void *from, size_t bytes, cuda_address on_device) {
    pthread_mutex_lock(&lock);
    bool fits = bytes == 0 || is_allocated(on_device, bytes);
    if (fits)
        memmove(to, from, bytes);
    pthread_mutex_unlock(&lock);
    return fits ? 0 : refuse(INVALID_VALUE, "no allocation holds all %zu bytes at 0x%llx", bytes, on_device);
}

cuda_result cuMemcpyHtoD_v2(cuda_address to, const void *from, size_t bytes) {
    return copy(kiln_pointer(to), from, bytes, to);
}

cuda_result cuMemcpyDtoH_v2(void *to, cuda_address from, size_t bytes) {
    return copy(to, kiln_pointer(from), bytes, from);
}

/* ---- Kernels ---- */

cuda_result cuLibraryLoadData(void **library, const void *code, int *jit_options, void **jit_values, unsigned jit_count,
                              int *options, void **values, unsigned count) {
    (void)jit_options, (void)jit_values, (void)jit_count, (void)options, (void)values, (void)count;
    char why_not[REPORT_BYTES];
    *library = load_unit(code, why_not);
    return *library ? 0 : refuse(INVALID_IMAGE, "%s", why_not);
}

cuda_result cuLibraryUnload(void *library) {
    free(library);
    return 0;
}

cuda_result cuLibraryGetKernel(void **kernel, void *library, const char *name) {
    *kernel = find_function(library, name);
    return *kernel ? 0 : refuse(NOT_FOUND, "the emulator's library has no kernel %s", name);
}

cuda_result cuKernelGetFunction(void **function, void *kernel) {
    *function = kernel;
    return 0;
}

/* libkiln asks only for the static shared memory, which shows when the kernel runs. */
cuda_result cuFuncGetAttribute(int *value, int attribute, void *function) {
    (void)attribute, (void)function;
    *value = 0;
    return 0;
}

static cuda_result run_kernel(const cuda_launch_config *config, void *function, void **parameters) {
    const Function *called = function;
    char report[REPORT_BYTES];
    pthread_mutex_lock(&lock);
    gpu.accessible = confinement.items ? confinement : allocations();
    bool succeeded = called->library->launch(&gpu, called->kernel, config, parameters, report);
    pthread_mutex_unlock(&lock);
    return succeeded ? 0 : refuse(LAUNCH_FAILED, "%s", report);
}

cuda_result cuLaunchKernelEx(const cuda_launch_config *config, void *function, void **parameters, void **extra) {
    (void)extra;
    Graph *graph = capture_of(config->stream);
    return graph ? check_memory(add_to_graph(graph, config, function, parameters))
                 : run_kernel(config, function, parameters);
}

cuda_result cuTensorMapEncodeTiled(cuda_tensor_map *map, int type, unsigned rank, void *address,
                                   const uint64_t *extents, const uint64_t *strides, const unsigned *box,
                                   const unsigned *steps, int interleave, int swizzle, int promotion, int fill) {
    (void)map, (void)type, (void)rank, (void)address, (void)extents, (void)strides, (void)box, (void)steps;
    (void)interleave, (void)swizzle, (void)promotion, (void)fill;
    return refuse(INVALID_VALUE, "an sm_80 has no tensor maps");
}

cuda_result cuTensorMapEncodeIm2col(cuda_tensor_map *map, int type, unsigned rank, void *address,
                                    const uint64_t *extents, const uint64_t *strides, const int *lower,
                                    const int *upper, unsigned channels, unsigned pixels, const unsigned *steps,
                                    int interleave, int swizzle, int promotion, int fill) {
    (void)map, (void)type, (void)rank, (void)address, (void)extents, (void)strides, (void)lower, (void)upper;
    (void)channels, (void)pixels, (void)steps, (void)interleave, (void)swizzle, (void)promotion, (void)fill;
    return refuse(INVALID_VALUE, "an sm_80 has no tensor maps");
}

/* ---- Streams and graphs ---- */

cuda_result cuStreamCreate(void **stream, unsigned flags) {
    (void)flags;
    *stream = malloc(1); /* a stream is only an address that no other has */
    return check_memory(*stream);
}

cuda_result cuStreamDestroy_v2(void *stream) {
    free(stream);
    return 0;
}

cuda_result cuStreamSynchronize(void *stream) {
    return spoil_capture(stream)
               ? refuse(CAPTURE_UNSUPPORTED, "a stream that is recording a graph cannot be waited for")
               : 0;
}

cuda_result cuStreamBeginCapture_v2(void *stream, int mode) {
    (void)mode;
    return check_memory(begin_capture(stream));
}

cuda_result cuStreamEndCapture(void *stream, void **graph) {
    *graph = end_capture(stream);
    return *graph ? 0 : refuse(CAPTURE_INVALIDATED, "an earlier error has spoilt the recording");
}

cuda_result cuGraphInstantiateWithFlags(void **executable, void *graph, unsigned long long flags) {
    (void)flags;
    *executable = share_graph(graph);
    return 0;
}

cuda_result cuGraphLaunch(void *executable, void *stream) {
    if (spoil_capture(stream))
        return refuse(CAPTURE_UNSUPPORTED, "a stream that is recording a graph cannot launch another");
    return replay_graph(executable, stream, run_kernel);
}

cuda_result cuGraphDestroy(void *graph) { return release_graph(graph), 0; }
cuda_result cuGraphExecDestroy(void *executable) { return release_graph(executable), 0; }

/* ---- Calls that leave nothing to do ---- */

cuda_result cuCtxSetCurrent(void *context) { return (void)context, 0; }
cuda_result cuThreadExchangeStreamCaptureMode(int *mode) { return (void)mode, 0; }
cuda_result cuGraphUpload(void *executable, void *stream) { return (void)executable, (void)stream, 0; }

cuda_result cuFuncSetAttribute(void *function, int attribute, int value) {
    return (void)function, (void)attribute, (void)value, 0;
}

/* ---- control.h ---- */

EXPORTED void kiln_emulator_set_order(uint64_t seed, bool reversed) {
    pthread_mutex_lock(&lock);
    gpu.seed = seed;
    gpu.reversed = reversed;
    pthread_mutex_unlock(&lock);
}

EXPORTED void kiln_emulator_confine(const kiln_emulator_region *regions, size_t count) {
    pthread_mutex_lock(&lock);
    confinement = (Regions){regions, count};
    pthread_mutex_unlock(&lock);
}
