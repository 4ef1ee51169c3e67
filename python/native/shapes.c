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

/* The last axes, as far as they are dense, make a row. The others must step from row to row as one axis would. */
static bool find_rows(const dl_tensor *view, Tensor *tensor) {
    int64_t length = 1, stride = 0, next = 1;
    uint64_t span = 1;
    for (int axis = view->rank; axis-- > 0;) {
        if (view->shape[axis] == 1)
            continue;
        if (!stride && view->strides[axis] > next) {
            length = next;
            stride = next = view->strides[axis];
        }
        if (view->strides[axis] != next || __builtin_mul_overflow(next, view->shape[axis], &next))
            return false;
        span += (uint64_t)(next - view->strides[axis]);
    }
    tensor->row_length = length;
    tensor->row_stride = stride;
    return !__builtin_mul_overflow(span, kiln_type_bytes(tensor->type), &tensor->bytes);
}

kiln_status read_strides(const Call *call, const dl_tensor *view, unsigned use, Tensor *tensor) {
    if (!view->strides || is_dense(view, NULL) || (use & MAY_HAVE_GAPS && find_rows(view, tensor)))
        return KILN_OK;
    kiln_message *error = new_call_error(call);
    kiln_say(error, "%s must %s, but has shape ", tensor->name,
             use & MAY_HAVE_GAPS ? "have contiguous rows that are evenly spaced and do not overlap" : "be contiguous");
    say_tuple(error, view->shape, view->rank);
    kiln_say(error, " and strides ");
    say_tuple(error, view->strides, view->rank);
    advise_channels_last(error, call, tensor->name, view);
    return KILN_ERROR_ARGUMENT;
}

static void say_rows(kiln_message *message, int64_t length, int64_t stride) {
    if (length == stride)
        kiln_say(message, "be contiguous");
    else
        kiln_say(message, "have rows of %" PRId64 " elements with a stride of %" PRId64, length, stride);
}

/* Its shape is right. A contiguous tensor of the key's size has no gaps to get wrong, or has them as elements. */
static kiln_status check_rows(const kiln_key *key, uint32_t argument, const Tensor *tensor) {
    if (!tensor->row_stride && tensor->bytes == key->argument_bytes[argument])
        return KILN_OK;
    kiln_rows rows = kiln_read_rows(key, argument);
    if (tensor->row_length == rows.length && tensor->row_stride == rows.stride &&
        tensor->bytes == key->argument_bytes[argument])
        return KILN_OK;
    kiln_message *error = kiln_new_key_error(key);
    kiln_say(error, "%s must ", tensor->name);
    say_rows(error, rows.length, rows.count > 1 ? rows.stride : rows.length);
    if (tensor->row_stride)
        kiln_say(error, ", but has rows of %" PRId64 " with a stride of %" PRId64, tensor->row_length,
                 tensor->row_stride);
    else
        kiln_say(error, ", but is contiguous");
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
        return check_rows(key, argument, tensor);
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
