/* Running a plan's recipe. Whatever can be refused is refused before the first kernel starts. */
#include <inttypes.h>
#include <string.h>

#include "arguments.h"
#include "context.h"
#include "driver.h"
#include "element.h"

typedef struct {
    cuda_tensor_map maps[PACK_MAX_TENSOR_MAPS];
    const kiln_plan *plan;
    const kiln_pack *pack;
    const pack_variant *variant;
    const int64_t *slots; /* all of the variant's */
    kiln_call call;
    uint64_t buffers[PACK_MAX_BUFFERS];
    int64_t scratch[PACK_MAX_SLOTS];
} Run;

/* ---- Checking ---- */

/* Returns the requirement that these arguments fail, or null. */
static const pack_requirement *try_candidate(Run *run, const kiln_candidate *candidate) {
    const pack_program *program = &candidate->variant->program;
    run->variant = candidate->variant;
    run->slots = kiln_finish_program(&run->pack->tables, program, candidate->slots, &run->call, run->scratch);
    return kiln_first_unmet(run->pack, run->variant->requirements, kiln_first_launch_slot(program), PACK_MAX_SLOTS,
                            run->slots);
}

static kiln_status pick_variant(Run *run, const kiln_plan *plan, const kiln_arg *args, size_t count) {
    KILN_TRY(kiln_check_plan(plan));
    run->plan = plan;
    run->pack = plan->key.pack;
    KILN_TRY(kiln_bind_arguments(&plan->key, args, count, &run->call));
    const pack_requirement *unmet = try_candidate(run, &plan->primary);
    if (unmet && plan->fallback.variant)
        unmet = try_candidate(run, &plan->fallback);

    /* Lookup has judged all but the values that depend on the arguments. */
    const kiln_device *device = &plan->context->device;
    if (!unmet &&
        (run->slots != run->scratch || kiln_fits(run->pack, device, run->variant, run->slots, PACK_MAX_SLOTS, NULL)))
        return KILN_OK;
    kiln_message *error = kiln_new_key_error(&plan->key);
    kiln_say(error, "%s cannot take these arguments%s: ", kiln_text(run->pack, run->variant->name),
             unmet ? ", and the plan has no general variant" : "");
    if (unmet)
        kiln_say_requirement(error, &plan->key, unmet);
    else
        kiln_fits(run->pack, device, run->variant, run->slots, PACK_MAX_SLOTS, error);
    return KILN_ERROR_ARGUMENT;
}

kiln_status kiln_check_launch(const kiln_plan *plan, const kiln_arg *args, size_t count, const pack_variant **variant) {
    Run run;
    KILN_TRY(pick_variant(&run, plan, args, count));
    *variant = run.variant;
    return KILN_OK;
}

/* The size is checked against the whole plan's, so that a program does not fail only on the day its pointers change. */
static kiln_status divide_workspace(Run *run, void *workspace, size_t bytes) {
    size_t needed = kiln_workspace_bytes(run->plan);
    uint64_t address = (uintptr_t)workspace;
    if (needed && (!workspace || bytes < needed))
        return KILN_FAIL_KEY(KILN_ERROR_WORKSPACE, &run->plan->key, "the workspace has %zu bytes, and %zu are needed",
                             workspace ? bytes : 0, needed);
    if (needed && address % PACK_WORKSPACE_ALIGNMENT)
        return KILN_FAIL_KEY(KILN_ERROR_WORKSPACE, &run->plan->key,
                             "the workspace at 0x%" PRIx64 " is not %d-byte aligned", address,
                             PACK_WORKSPACE_ALIGNMENT);
    for (uint32_t i = 0; i < run->variant->buffers.count; i++) {
        run->buffers[i] = address;
        address += (uint64_t)kiln_round_buffer(run->slots[KILN_RECORDS(run->pack, run->variant, buffers)[i].bytes]);
    }
    return KILN_OK;
}

static kiln_status check_context(const kiln_plan *plan) {
    unsigned long long id;
    KILN_TRY(kiln_enter_context(&id));
    if (id == plan->context->id)
        return KILN_OK;
    return KILN_FAIL_KEY(KILN_ERROR_CONTEXT, &plan->key,
                         "the plan belongs to context %llu, but this thread's is %llu: make that one current, "
                         "or look the key up again",
                         plan->context->id, id);
}

static bool is_due(const Run *run, const pack_launch *launch) {
    const int64_t *slots = run->slots;
    return slots[launch->condition] && slots[launch->grid[0]] && slots[launch->grid[1]] && slots[launch->grid[2]];
}

static kiln_status check_driver(const Run *run, cuda_result result, const char *function, pack_text subject) {
    kiln_status status = kiln_driver_status(result, function);
    if (status != KILN_OK) {
        kiln_locate_error(kiln_text(run->pack, subject));
        kiln_locate_error(kiln_text(run->pack, run->variant->name));
    }
    return status;
}

/* ---- Tensor maps ---- */

/* A tensor in the driver's terms, but that the driver takes no stride for the innermost extent. */
typedef struct {
    void *address;
    int type, swizzle;
    uint64_t extents[PACK_MAX_TENSOR_MAP_RANK], strides[PACK_MAX_TENSOR_MAP_RANK]; /* strides in bytes */
    unsigned box[PACK_MAX_TENSOR_MAP_RANK];
} View;

static kiln_status encode_tiled(const Run *run, const pack_tensor_map *map, const View *view,
                                cuda_tensor_map *encoded) {
    static const unsigned steps[PACK_MAX_TENSOR_MAP_RANK] = {1, 1, 1, 1, 1};
    cuda_result result = kiln_driver.cuTensorMapEncodeTiled(
        encoded, view->type, map->rank, view->address, view->extents, view->strides + 1, view->box, steps,
        DRIVER_TENSOR_MAP_INTERLEAVE_NONE, view->swizzle, DRIVER_TENSOR_MAP_L2_PROMOTION_L2_128B,
        DRIVER_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return check_driver(run, result, "cuTensorMapEncodeTiled", map->name);
}

/* Drivers up to CUDA 13.1 set a bit that must be clear if the tensor spans less than 128 KiB. CUTLASS clears it too. */
static void mend_small_im2col(const Run *run, const View *view, cuda_tensor_map *encoded) {
    double span = 0; /* it may exceed 64 bits */
    for (int i = 0; i < PACK_RASTER_RANK; i++)
        span += (double)(view->extents[i] - (i > 0)) * (double)view->strides[i];
    if (run->plan->context->device.driver <= 13010 && span < 128 * 1024)
        encoded->opaque[1] &= ~(UINT64_C(1) << 21);
}

static kiln_status encode_im2col(const Run *run, const pack_tensor_map *map, const View *view,
                                 cuda_tensor_map *encoded) {
    int lower[PACK_RASTER_AXES], upper[PACK_RASTER_AXES];
    unsigned steps[PACK_RASTER_RANK] = {1, 1, 1, 1};
    for (int i = 0; i < PACK_RASTER_AXES; i++) {
        lower[i] = (int)run->slots[map->lower[i]];
        upper[i] = (int)run->slots[map->upper[i]];
        steps[1 + i] = (unsigned)run->slots[map->steps[i]];
    }
    cuda_result result = kiln_driver.cuTensorMapEncodeIm2col(
        encoded, view->type, map->rank, view->address, view->extents, view->strides + 1, lower, upper, view->box[0],
        view->box[1], steps, DRIVER_TENSOR_MAP_INTERLEAVE_NONE, view->swizzle, DRIVER_TENSOR_MAP_L2_PROMOTION_L2_128B,
        DRIVER_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    mend_small_im2col(run, view, encoded);
    return check_driver(run, result, "cuTensorMapEncodeIm2col", map->name);
}

static kiln_status encode_tensor_map(Run *run, uint32_t index) {
    static const uint8_t types[] = {
        [KILN_F16] = DRIVER_TENSOR_MAP_DATA_TYPE_FLOAT16, [KILN_BF16] = DRIVER_TENSOR_MAP_DATA_TYPE_BFLOAT16,
        [KILN_F32] = DRIVER_TENSOR_MAP_DATA_TYPE_FLOAT32, [KILN_F64] = DRIVER_TENSOR_MAP_DATA_TYPE_FLOAT64,
        [KILN_I8] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT8,    [KILN_U8] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT8,
        [KILN_I16] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT16,  [KILN_U16] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT16,
        [KILN_I32] = DRIVER_TENSOR_MAP_DATA_TYPE_INT32,   [KILN_U32] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT32,
        [KILN_I64] = DRIVER_TENSOR_MAP_DATA_TYPE_INT64,   [KILN_U64] = DRIVER_TENSOR_MAP_DATA_TYPE_UINT64,
    };
    static const uint8_t swizzles[] = {[0] = DRIVER_TENSOR_MAP_SWIZZLE_NONE,
                                       [32 / 32] = DRIVER_TENSOR_MAP_SWIZZLE_32B,
                                       [64 / 32] = DRIVER_TENSOR_MAP_SWIZZLE_64B,
                                       [128 / 32] = DRIVER_TENSOR_MAP_SWIZZLE_128B};
    const pack_tensor_map *map = &KILN_RECORDS(run->pack, run->variant, tensor_maps)[index];
    uint64_t address = map->source == PACK_FROM_BUFFER ? run->buffers[map->index] : run->call.values[map->index];
    View view = {.address = kiln_pointer(address), .type = types[map->type], .swizzle = swizzles[map->swizzle / 32]};
    bool is_empty = !address;
    for (uint32_t i = 0; i < map->rank; i++) {
        view.extents[i] = (uint64_t)run->slots[map->extents[i]];
        view.strides[i] = (uint64_t)run->slots[map->strides[i]] * kiln_element_bytes(map->type);
        view.box[i] = (unsigned)run->slots[map->box[i]];
        is_empty |= !view.extents[i];
    }
    memset(&run->maps[index], 0, sizeof *run->maps);
    if (is_empty)
        return KILN_OK;
    if (address % 16)
        return KILN_FAIL_KEY(KILN_ERROR_ARGUMENT, &run->plan->key,
                             "tensor map %s needs a 16-byte aligned address, not 0x%" PRIx64,
                             kiln_text(run->pack, map->name), address);
    return (map->has_raster ? encode_im2col : encode_tiled)(run, map, &view, &run->maps[index]);
}

/* Bit i is set if the launch takes tensor map i. */
static uint32_t tensor_maps_of(const kiln_pack *pack, const pack_launch *launch) {
    uint32_t maps = 0;
    const pack_parameter *parameter = KILN_RECORDS(pack, launch, parameters);
    for (const pack_parameter *end = parameter + launch->parameters.count; parameter < end; parameter++)
        for (uint32_t i = 0; i < parameter->bindings.count; i++)
            if (KILN_RECORDS(pack, parameter, bindings)[i].source == PACK_FROM_TENSOR_MAP)
                maps |= 1U << KILN_RECORDS(pack, parameter, bindings)[i].index;
    return maps;
}

static kiln_status encode_tensor_maps(Run *run) {
    const pack_launch *launches = KILN_RECORDS(run->pack, run->variant, launches);
    uint32_t maps = 0;
    for (uint32_t i = 0; run->variant->tensor_maps.count && i < run->variant->launches.count; i++)
        if (is_due(run, &launches[i]))
            maps |= tensor_maps_of(run->pack, &launches[i]);
    for (; maps; maps &= maps - 1)
        KILN_TRY(encode_tensor_map(run, (uint32_t)__builtin_ctz(maps)));
    return KILN_OK;
}

/* ---- Kernels ---- */

/* The host is little-endian, so a narrow integer is the first bytes of a wide one. */
static const void *source_of(const Run *run, const pack_binding *binding) {
    switch (binding->source) {
    case PACK_FROM_ARGUMENT:
    case PACK_FROM_EXACT:
        return &run->call.values[binding->index];
    case PACK_FROM_BUFFER:
        return &run->buffers[binding->index];
    case PACK_FROM_TENSOR_MAP:
        return &run->maps[binding->index];
    default:
        return &run->slots[binding->index];
    }
}

/* The driver copies each parameter from its pointer, so a plain one is passed from where it already lies. */
static void gather_parameters(const Run *run, const pack_launch *launch, char *storage, void **pointers) {
    const pack_parameter *parameter = KILN_RECORDS(run->pack, launch, parameters);
    for (uint32_t i = 0; i < launch->parameters.count; i++, parameter++) {
        const pack_binding *bindings = KILN_RECORDS(run->pack, parameter, bindings);
        if (parameter->bindings.count == 1 && bindings->bytes == parameter->bytes) {
            pointers[i] = (void *)source_of(run, bindings);
            continue;
        }
        pointers[i] = memset(storage, 0, parameter->bytes);
        for (uint32_t j = 0; j < parameter->bindings.count; j++)
            memcpy(storage + bindings[j].offset, source_of(run, &bindings[j]), bindings[j].bytes);
        storage += (parameter->bytes + 15) / 16 * 16;
    }
}

static unsigned gather_attributes(const Run *run, const pack_launch *launch, cuda_launch_attribute attributes[3]) {
    unsigned count = 0, x = (unsigned)run->slots[launch->cluster[0]], y = (unsigned)run->slots[launch->cluster[1]],
             z = (unsigned)run->slots[launch->cluster[2]];
    if (x * y * z > 1)
        attributes[count++] = (cuda_launch_attribute){DRIVER_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {{x, y, z}}};
    if (launch->flags & PACK_COOPERATIVE)
        attributes[count++] = (cuda_launch_attribute){DRIVER_LAUNCH_ATTRIBUTE_COOPERATIVE, {{1}}};
    /* Code built for an older SM has no instruction to wait with, even when its PTX runs on a newer device. */
    if (launch->flags & PACK_DEPENDENT && run->pack->tables.images[run->variant->image].architecture.sm >= 90)
        attributes[count++] = (cuda_launch_attribute){DRIVER_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {{1}}};
    return count;
}

static kiln_status start_kernel(const Run *run, const pack_launch *launch, void *function, void *stream) {
    _Alignas(16) char storage[PACK_MAX_PARAMETER_BYTES + 16 * PACK_MAX_PARAMETERS];
    void *pointers[PACK_MAX_PARAMETERS];
    cuda_launch_attribute attributes[3];
    cuda_launch_config config = {.shared_bytes = (unsigned)run->slots[launch->dynamic_shared], .stream = stream};
    for (int i = 0; i < 3; i++) {
        config.grid[i] = (unsigned)run->slots[launch->grid[i]];
        config.block[i] = (unsigned)run->slots[launch->block[i]];
    }
    config.attribute_count = gather_attributes(run, launch, attributes);
    config.attributes = config.attribute_count ? attributes : NULL;
    gather_parameters(run, launch, storage, pointers);
    kiln_launch_config whole = {config, launch->parameters.count, KILN_RECORDS(run->pack, launch, parameters)};
    cuda_result result = kiln_driver.cuLaunchKernelEx(&whole.cuda, function, pointers, NULL);
    return check_driver(run, result, "cuLaunchKernelEx", launch->name);
}

kiln_status kiln_launch(const kiln_plan *plan, const kiln_arg *args, size_t count, void *workspace,
                        size_t workspace_bytes, void *stream) {
    KILN_NEED(plan && (args || !count));
    Run run;
    KILN_TRY(pick_variant(&run, plan, args, count));
    KILN_TRY(divide_workspace(&run, workspace, workspace_bytes));
    KILN_TRY(check_context(plan));
    KILN_TRY(encode_tensor_maps(&run));
    void **functions = kiln_functions(run.pack, plan->context, run.variant);
    const pack_launch *launches = KILN_RECORDS(run.pack, run.variant, launches);
    for (uint32_t i = 0; i < run.variant->launches.count; i++)
        if (is_due(&run, &launches[i]))
            KILN_TRY(start_kernel(&run, &launches[i], functions[i], stream));
    return KILN_OK;
}
