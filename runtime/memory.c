/* The helpers that let a program do without any other CUDA library. */
#include "driver.h"

kiln_status kiln_allocate(size_t bytes, void **address) {
    KILN_NEED(address);
    *address = NULL;
    KILN_TRY(kiln_need_context());
    cuda_address allocated = 0;
    if (bytes)
        KILN_TRY(KILN_CUDA(cuMemAlloc, &allocated, bytes));
    *address = kiln_pointer(allocated);
    return KILN_OK;
}

kiln_status kiln_free(void *address) {
    if (!address)
        return KILN_OK;
    KILN_TRY(kiln_need_context());
    return KILN_CUDA(cuMemFree, (uintptr_t)address);
}

kiln_status kiln_copy_to_device(void *device, const void *host, size_t bytes) {
    if (!bytes)
        return KILN_OK;
    KILN_NEED(device && host);
    KILN_TRY(kiln_need_context());
    KILN_TRY(KILN_CUDA(cuMemcpyHtoD, (uintptr_t)device, host, bytes));
    return KILN_CUDA(cuStreamSynchronize, NULL); /* from pageable memory, the copy may so far only be staged */
}

kiln_status kiln_copy_to_host(void *host, const void *device, size_t bytes) {
    if (!bytes)
        return KILN_OK;
    KILN_NEED(host && device);
    KILN_TRY(kiln_need_context());
    return KILN_CUDA(cuMemcpyDtoH, host, (uintptr_t)device, bytes);
}

kiln_status kiln_synchronize(void *stream) {
    KILN_TRY(kiln_need_context());
    return KILN_CUDA(cuStreamSynchronize, stream);
}
