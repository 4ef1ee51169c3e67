/* Recording launches as a CUDA graph. A kiln_graph is the driver's CUgraphExec. */
#include "driver.h"

typedef kiln_status Launches(void *stream, void *user);

/* The relaxed mode lets `launches` allocate, and forbids other threads nothing. */
static kiln_status capture(Launches *launches, void *user, void *stream, void **captured) {
    KILN_TRY(KILN_CUDA(cuStreamBeginCapture, stream, DRIVER_STREAM_CAPTURE_MODE_RELAXED));
    kiln_status status = launches(stream, user);
    cuda_result ending = kiln_driver.cuStreamEndCapture(stream, captured);
    return status == KILN_OK ? kiln_driver_status(ending, "cuStreamEndCapture") : status;
}

/* Uploading spares the first launch that work. */
static kiln_status make_ready(void *captured, void *stream, void **executable) {
    KILN_TRY(KILN_CUDA(cuGraphInstantiateWithFlags, executable, captured, 0));
    KILN_TRY(KILN_CUDA(cuGraphUpload, *executable, stream));
    return KILN_CUDA(cuStreamSynchronize, stream);
}

kiln_status kiln_graph_record(Launches *launches, void *user, kiln_graph **graph) {
    KILN_NEED(graph);
    *graph = NULL;
    KILN_NEED(launches);
    KILN_TRY(kiln_need_context());
    void *stream, *captured = NULL, *executable = NULL;
    KILN_TRY(KILN_CUDA(cuStreamCreate, &stream, DRIVER_STREAM_NON_BLOCKING)); /* else the default stream is barred */
    kiln_status status = capture(launches, user, stream, &captured);
    if (status == KILN_OK)
        status = make_ready(captured, stream, &executable);
    if (status == KILN_OK)
        *graph = executable;
    else
        kiln_graph_free(executable);
    if (captured)
        kiln_driver.cuGraphDestroy(captured);
    kiln_driver.cuStreamDestroy(stream);
    return status;
}

kiln_status kiln_graph_launch(const kiln_graph *graph, void *stream) {
    KILN_NEED(graph);
    KILN_TRY(kiln_need_context());
    return KILN_CUDA(cuGraphLaunch, (void *)graph, stream);
}

void kiln_graph_free(kiln_graph *graph) {
    if (graph)
        kiln_driver.cuGraphExecDestroy(graph);
}
