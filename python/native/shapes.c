/* Checking a tensor's strides, extents and type. */
#include "binding.h"

#include <inttypes.h>

static void say_tuple(kiln_message *message, const int64_t *values, int count) {
    kiln_say(message, "(");
    for (int i = 0; i < count; i++)
        kiln_say(message, "%s%" PRId64, i ? ", " : "", values[i]);
    kiln_say(message, count == 1 ? ",)" : ")");
}

/* ---- Strides ---- */

/* With its axes in this order; null is their own. */
static bool is_dense(const dl_tensor *tensor, const int64_t *order) {
    uint64_t stride = 1;
    for (int i = tensor->rank; i-- > 0;) {
        int64_t axis = order ? order[i] : i;
        if (tensor->shape[axis] != 1 && (uint64_t)tensor->strides[axis] != stride)
            return false;
        stride *= (uint64_t)tensor->shape[axis];
    }
    return true;
}

/* The name of the op's field that has this choice, or null. */
static const char *field_with_choice(const kiln_pack *pack, const pack_op *op, const char *choice) {
    const pack_field *field = KILN_RECORDS(pack, op, fields);
    for (uint32_t i = 0; i < op->fields.count; i++, field++)
        for (uint32_t j = 0; j < field->choices.count; j++)
            if (strcmp(kiln_text(pack, KILN_RECORDS(pack, field, choices)[j].name), choice) == 0)
                return kiln_text(pack, field->name);
    return NULL;
}

static void advise_channels_last(kiln_message *error, const Call *call, const char *name, const dl_tensor *tensor) {
    const char *field = field_with_choice(call->pack->pack, call->op, "nhwc");
    int64_t order[MOST_AXES] = {0};
    for (int i = 1; i < tensor->rank; i++)
        order[i] = i + 1 < tensor->rank ? i + 1 : 1;
    if (!field || !is_dense(tensor, order))
        return;
    kiln_say(error, "; its channels are last, so pass %s.permute", name);
    say_tuple(error, order, tensor->rank);
    kiln_say(error, " with %s=\"nhwc\"", field);
}

kiln_status check_dense(const Call *call, const char *name, const dl_tensor *tensor) {
    if (!tensor->strides || is_dense(tensor, NULL))
        return KILN_OK;
    kiln_message *error = new_call_error(call);
    kiln_say(error, "%s must be contiguous, but has shape ", name);
    say_tuple(error, tensor->shape, tensor->rank);
    kiln_say(error, " and strides ");
    say_tuple(error, tensor->strides, tensor->rank);
    advise_channels_last(error, call, name, tensor);
    return KILN_ERROR_ARGUMENT;
}

/* ---- Extents and types ---- */

/* Whether each extent is the product of neighbouring axes, in order, with none left over. A 1 needs no axis. */
static bool splits(const int64_t *shape, int axes, const int64_t *extents, int rank) {
    if (rank == 0)
        return axes == 0;
    int64_t product = 1;
    for (int taken = 0; taken <= axes; taken++) {
        if (taken && __builtin_mul_overflow(product, shape[taken - 1], &product))
            return false;
        if (product == *extents && splits(shape + taken, axes - taken, extents + 1, rank - 1))
            return true;
    }
    return false;
}

static bool is_flattened(const kiln_key *key, uint32_t argument, const Tensor *tensor) {
    return tensor->rank == 1 &&
           tensor->shape[0] == key->argument_bytes[argument] / (int64_t)kiln_type_bytes(tensor->type);
}

static kiln_status check_tensor(const kiln_key *key, uint32_t argument, const Tensor *tensor) {
    kiln_type type = (kiln_type)key->slots[KILN_RECORDS(key->pack, key->op, arguments)[argument].type];
    if (tensor->type != type && !(tensor->type == KILN_U16 && type == KILN_BF16))
        return KILN_FAIL_KEY(KILN_ERROR_ARGUMENT, key, "%s is %s, but must be %s", tensor->name,
                             kiln_type_name(tensor->type), kiln_type_name(type));
    int64_t extents[PACK_MAX_RANK];
    int rank = kiln_read_extents(key, argument, extents);
    if (splits(tensor->shape, tensor->rank, extents, rank) || is_flattened(key, argument, tensor))
        return KILN_OK;
    kiln_message *error = kiln_new_key_error(key);
    kiln_say(error, "%s has shape ", tensor->name);
    say_tuple(error, tensor->shape, tensor->rank);
    kiln_say(error, ", but must have ");
    say_tuple(error, extents, rank);
    kiln_say(error, ", where an extent may be split into neighbouring axes");
    return KILN_ERROR_ARGUMENT;
}

kiln_status check_against_key(const Call *call, const kiln_key *key) {
    for (uint32_t i = 0; i < key->op->arguments.count; i++)
        if (call->tensor_of[i])
            KILN_TRY(check_tensor(key, i, call->tensor_of[i]));
    return KILN_OK;
}
