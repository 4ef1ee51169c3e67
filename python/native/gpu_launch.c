/* Finding the stream and the workspace of a launch on a GPU. */
#include "binding.h"

/* A framework's allocator takes too long for a short kernel, so each stream keeps a small workspace. Its launches run
 * in order, and the GIL, which is held while they are queued, keeps two threads' launches from interleaving. A stream
 * is known by its id, because a handle may be reused, or mean another stream in each thread. */
enum { KEPT_BYTES = 2 << 20, KEPT_WORKSPACES = 32 };

typedef struct {
    int device;
    unsigned long long stream;
    void *address;
} KeptWorkspace;

/* Gives null once all are taken. */
static kiln_status find_kept_workspace(int device, void *stream, void **address) {
    static KeptWorkspace kept[KEPT_WORKSPACES];
    KeptWorkspace wanted = {.device = device}, *found = kept, *end = kept + KEPT_WORKSPACES;
    KILN_TRY(identify_stream(stream, &wanted.stream));
    while (found < end && found->address && (found->device != device || found->stream != wanted.stream))
        found++;
    if (found < end && !found->address) {
        KILN_TRY(allocate_beside_capture(KEPT_BYTES, &wanted.address));
        *found = wanted;
    }
    *address = found < end ? found->address : NULL;
    return KILN_OK;
}

static kiln_status launch_in(const kiln_plan *plan, const Call *call, void *workspace, size_t bytes, void *stream) {
    return kiln_launch(plan, call->args, (size_t)call->arg_count, workspace, bytes, stream);
}

/* The framework gives what is released here only to later work on the same stream. */
static kiln_status launch_in_borrowed(const kiln_plan *plan, const Call *call, PyObject *allocate, void *stream) {
    size_t bytes = kiln_workspace_bytes(plan);
    if (allocate == Py_None)
        return REFUSE(call, "these tensors' library has no allocator that Kiln knows: pass a workspace of %zu bytes",
                      bytes);
    PyObject *buffer = PyObject_CallFunction(allocate, "ni", bytes, call->device);
    if (!buffer)
        return PYTHON_RAISED;
    Tensor workspace = {.name = "workspace"};
    kiln_status status = read_tensor(call, buffer, IS_WRITTEN, &workspace);
    if (status == KILN_OK)
        status = launch_in(plan, call, workspace.address, (size_t)workspace.bytes, stream);
    release_tensor(&workspace);
    Py_DECREF(buffer);
    return status;
}

static PyObject *framework_member(const Call *call, int member) {
    return call->tensor_count ? PyTuple_GetItem(call->tensors[0].framework, member) : Py_None;
}

static kiln_status launch_with_workspace(const kiln_plan *plan, const Call *call, void *stream, bool is_capturing) {
    size_t bytes = kiln_workspace_bytes(plan);
    const pack_variant *variant;
    void *address = NULL;
    if (!is_capturing && bytes <= KEPT_BYTES && call->device != NOWHERE)
        KILN_TRY(find_kept_workspace(call->device, stream, &address));
    if (!address)
        KILN_TRY(kiln_check_launch(plan, call->args, (size_t)call->arg_count, &variant)); /* before it costs memory */
    if (is_capturing && framework_member(call, FRAMEWORK_KNOWS_GRAPHS) != Py_True)
        KILN_TRY(allocate_beside_capture(bytes, &address)); /* for good: nothing tells when the graph has gone */
    return address ? launch_in(plan, call, address, bytes, stream)
                   : launch_in_borrowed(plan, call, framework_member(call, FRAMEWORK_ALLOCATE), stream);
}

static kiln_status find_stream(const Call *call, void **stream) {
    const Tensor *first = call->tensors;
    *stream = NULL;
    if (call->tensor_count)
        KILN_TRY(find_current_stream(first, stream));
    for (const Tensor *tensor = first + 1; tensor < first + call->tensor_count; tensor++) {
        void *other = *stream;
        if (tensor->framework != first->framework)
            KILN_TRY(find_current_stream(tensor, &other));
        if (other != *stream)
            return REFUSE(call, "%s and %s come from libraries whose current streams differ", first->name,
                          tensor->name);
    }
    return KILN_OK;
}

kiln_status launch_on_gpu(const kiln_plan *plan, const Call *call) {
    void *stream;
    bool is_capturing;
    KILN_TRY(find_stream(call, &stream));
    KILN_TRY(ask_if_capturing(stream, &is_capturing));
    call->pack->was_captured |= is_capturing;
    if (call->workspace)
        return launch_in(plan, call, call->workspace->address, (size_t)call->workspace->bytes, stream);
    if (kiln_workspace_bytes(plan))
        return launch_with_workspace(plan, call, stream, is_capturing);
    return launch_in(plan, call, NULL, 0, stream);
}
