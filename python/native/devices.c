/* Contexts and streams. Like PyTorch and CuPy, the binding works in each device's primary context. */
#include "binding.h"

#include "driver.h"

static enum { NOT_STARTED, GPU, EMULATOR } driver;
static void *primary_contexts[MOST_DEVICES];

/* What libkiln itself has no use for. All are in CUDA 12.0. */
static cuda_result (*cuStreamIsCapturing)(void *stream, int *status);
static cuda_result (*cuStreamGetId)(void *stream, unsigned long long *id);
static cuda_result (*cuCtxSynchronize)(void);

kiln_status start_driver(void) {
    if (driver != NOT_STARTED)
        return KILN_OK;
    cuda_result (*get_version)(int *version);
    int version;
    KILN_TRY(kiln_driver_symbol("cuDriverGetVersion", &get_version)); /* this loads it, and makes no context */
    KILN_TRY(kiln_driver_status(get_version(&version), "cuDriverGetVersion"));
    if (version != PACK_EMULATOR_DRIVER) {
        KILN_TRY(kiln_driver_symbol("cuStreamIsCapturing", &cuStreamIsCapturing));
        KILN_TRY(kiln_driver_symbol("cuStreamGetId", &cuStreamGetId));
        KILN_TRY(kiln_driver_symbol("cuCtxSynchronize", &cuCtxSynchronize));
    }
    driver = version == PACK_EMULATOR_DRIVER ? EMULATOR : GPU;
    return KILN_OK;
}

bool is_emulated(void) { return driver == EMULATOR; }

kiln_status enter_device(int *device, void **previous) {
    KILN_TRY(start_driver());
    KILN_TRY(KILN_CUDA(cuCtxGetCurrent, previous));
    if (*device < 0 && *previous)
        KILN_TRY(KILN_CUDA(cuCtxGetDevice, device));
    if (*device < 0)
        *device = 0;
    KILN_TRY(kiln_check_index("device", *device, MOST_DEVICES));
    void **primary = &primary_contexts[*device];
    if (*primary)
        return *primary == *previous ? KILN_OK : KILN_CUDA(cuCtxSetCurrent, *primary);
    KILN_TRY(kiln_use_device(*device));
    return KILN_CUDA(cuCtxGetCurrent, primary);
}

void leave_device(int device, void *previous) {
    if (previous != primary_contexts[device])
        kiln_driver.cuCtxSetCurrent(previous);
}

kiln_status ask_if_capturing(void *stream, bool *is_capturing) {
    int status = 0;
    if (stream) /* the legacy default stream cannot be captured */
        KILN_TRY(kiln_driver_status(cuStreamIsCapturing(stream, &status), "cuStreamIsCapturing"));
    *is_capturing = status != 0;
    return KILN_OK;
}

kiln_status identify_stream(void *stream, unsigned long long *id) {
    return kiln_driver_status(cuStreamGetId(stream, id), "cuStreamGetId");
}

kiln_status wait_for_device(int device) {
    void *previous;
    KILN_TRY(enter_device(&device, &previous));
    PyThreadState *thread = PyEval_SaveThread();
    cuda_result result = cuCtxSynchronize();
    PyEval_RestoreThread(thread);
    leave_device(device, previous);
    return kiln_driver_status(result, "cuCtxSynchronize");
}

kiln_status allocate_beside_capture(size_t bytes, void **address) {
    int mode = DRIVER_STREAM_CAPTURE_MODE_RELAXED;
    KILN_TRY(KILN_CUDA(cuThreadExchangeStreamCaptureMode, &mode));
    kiln_status status = kiln_allocate(bytes, address);
    KILN_TRY(KILN_CUDA(cuThreadExchangeStreamCaptureMode, &mode));
    return status;
}
