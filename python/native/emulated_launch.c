/* A launch on the emulator, which works on the arrays where they lie and may touch nothing else. */
#include "binding.h"

#include <pthread.h>

#include "../../emulator/regions.h"
#include "driver.h"

static bool is_overwritten(const Call *call, const Tensor *tensor) {
    uintptr_t start = (uintptr_t)tensor->address;
    for (uint32_t i = 0; i < call->op->arguments.count; i++) {
        const Tensor *other = call->tensor_of[i];
        if (other && KILN_RECORDS(call->pack->pack, call->op, arguments)[i].role != PACK_IN &&
            start < (uintptr_t)other->address + other->bytes && (uintptr_t)other->address < start + tensor->bytes)
            return true;
    }
    return false;
}

static void add_tensors(Regions *regions, const Call *call) {
    for (const Tensor *tensor = call->tensors; tensor < call->tensors + call->tensor_count; tensor++)
        if (tensor != call->workspace)
            regions->items[regions->count++] = (kiln_emulator_region){
                tensor->name, (uintptr_t)tensor->address, (uint64_t)tensor->bytes, !is_overwritten(call, tensor)};
}

/* A launch may take seconds, so other Python threads go on meanwhile. The confinement is the whole process's. */
static kiln_status launch_confined(const kiln_plan *plan, const Call *call, void *workspace, size_t bytes) {
    static pthread_mutex_t confinement = PTHREAD_MUTEX_INITIALIZER;
    __typeof__(kiln_emulator_confine) *confine;
    const pack_variant *variant;
    KILN_TRY(kiln_driver_symbol("kiln_emulator_confine", &confine));
    KILN_TRY(kiln_check_launch(plan, call->args, (size_t)call->arg_count, &variant));
    Regions regions = {0};
    add_tensors(&regions, call);
    add_workspace(&regions, plan, variant, workspace);

    PyThreadState *thread = PyEval_SaveThread();
    pthread_mutex_lock(&confinement);
    confine(regions.items, regions.count);
    kiln_status status = kiln_launch(plan, call->args, (size_t)call->arg_count, workspace, bytes, NULL);
    confine(NULL, 0);
    pthread_mutex_unlock(&confinement);
    PyEval_RestoreThread(thread);
    return status;
}

kiln_status launch_on_emulator(const kiln_plan *plan, const Call *call) {
    if (call->workspace)
        return launch_confined(plan, call, call->workspace->address, (size_t)call->workspace->bytes);
    void *workspace;
    KILN_TRY(kiln_allocate(kiln_workspace_bytes(plan), &workspace));
    kiln_status status = launch_confined(plan, call, workspace, kiln_workspace_bytes(plan));
    KILN_TRY(kiln_free(workspace));
    return status;
}
