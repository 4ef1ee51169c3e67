#include "windows.h"

#include <inttypes.h>
#include <string.h>

/* An axis as the node's attributes have it. */
typedef struct {
    Axis axis;
    size_t index, count; /* among the image's axes */
    int64_t span;        /* from the first tap to the last */
    int64_t begin, end;  /* the padding, which is open if it depends on an open size */
    bool is_same, is_upper;
} Given;

static Given read_axis(Node *node, const Value *x, const Value *weight, size_t index, size_t count) {
    int64_t stated = list_attribute(node, "kernel_shape", index, count, 1, OPEN);
    int64_t taps = common_size(node, "the size of the filter", stated, size_at(weight, 2 + index));
    if (taps == OPEN) {
        skip_node(node, "the size of the window is not in the file");
        taps = 1;
    }
    const char *mode = word_attribute(node, "auto_pad", "NOTSET");
    if (!has_word(WORDS("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"), mode))
        skip_node(node, "auto_pad is '%s', and must be NOTSET, VALID, SAME_UPPER or SAME_LOWER", mode);

    Given given = {
        .axis = {.size = size_at(x, 2 + index), .taps = taps},
        .index = index,
        .count = count,
        .is_same = starts_with(mode, "SAME"),
        .is_upper = strcmp(mode, "SAME_UPPER") == 0,
    };
    given.axis.stride = list_attribute(node, "strides", index, count, 1, 1);
    given.axis.dilation = list_attribute(node, "dilations", index, count, 1, 1);
    given.span = given.axis.dilation * (taps - 1) + 1;
    if (strcmp(mode, "NOTSET") == 0) {
        given.begin = list_attribute(node, "pads", index, 2 * count, 0, 0);
        given.end = list_attribute(node, "pads", count + index, 2 * count, 0, 0);
    }
    return given;
}

/* Only SAME_UPPER has the odd one at the end. */
static void split_padding(Given *given, int64_t total) {
    int64_t lesser = total / 2 - (total % 2 < 0);
    given->begin = given->is_upper ? lesser : total - lesser;
    given->end = total - given->begin;
}

/* ---- Convolution and pooling ---- */

/* SAME pads just enough for ceil(size / stride) steps. */
static void resolve_same(Given *given) {
    int64_t size = given->axis.size, stride = given->axis.stride;
    if (!given->is_same || given->span == 1)
        return;
    if (size == OPEN && stride > 1) {
        given->begin = given->end = OPEN;
        return;
    }
    int64_t from_last_step = size == OPEN ? 1 : (size - 1) % stride + 1;
    split_padding(given, given->span > from_last_step ? given->span - from_last_step : 0);
}

/* With this much padding at the end. It is 0 if the window does not fit. */
static int64_t count_steps(const Given *given, int64_t end) {
    int64_t room = given->begin + given->axis.size + end - given->span;
    return room < 0 ? 0 : room / given->axis.stride + 1;
}

static void check_fit(Node *node, const Given *given) {
    if (given->axis.size != OPEN && count_steps(given, given->end) == 0)
        skip_node(node, "a window of %" PRId64 " does not fit a padded size of %" PRId64, given->span,
                  given->begin + given->axis.size + given->end);
}

/* The answer may be another once the size is fixed. */
static void skip_for_size(Node *node, const Given *given, const char *reason) {
    bool may_change = given->axis.size == OPEN && given->axis.stride > 1;
    node->has_open_sizes |= may_change;
    skip_node(node, "%s%s", reason, may_change ? " at some sizes, and the size is not fixed" : "");
}

static Axis convolution_axis(Node *node, Given given) {
    resolve_same(&given);
    check_fit(node, &given);
    Axis axis = given.axis;
    axis.pad = given.begin;
    if (given.begin == OPEN) /* with a stride, SAME_LOWER's odd one can go on both sides: no step reaches it */
        axis.extra_pad = given.is_upper ? OPEN : 0;
    else if (given.end >= given.begin)
        axis.extra_pad = given.end - given.begin;
    else if (axis.size == OPEN || count_steps(&given, given.begin) != count_steps(&given, given.end))
        skip_for_size(node, &given, "the op cannot pad the start more than the end");
    return axis;
}

/* ceil_mode adds a window that hangs over the padding's end, unless it would start beyond the image. */
static bool has_overhang(const Given *given) {
    int64_t steps = count_steps(given, given->end), image_end = given->begin + given->axis.size;
    bool is_exact = (steps - 1) * given->axis.stride + given->span == image_end + given->end;
    return !is_exact && steps * given->axis.stride < image_end;
}

static Axis pooling_axis(Node *node, Given given, bool is_average) {
    resolve_same(&given);
    check_fit(node, &given);
    if (given.span != given.axis.taps)
        skip_node(node, "the op has no dilations");
    if (given.begin > given.span / 2)
        skip_node(node, "the op pads by at most half the window");
    if (is_average && given.begin > 0 && !number_attribute(node, "count_include_pad", 0, 0))
        skip_node(node, "count_include_pad is 0, and the op counts the padding");

    bool is_open = given.axis.size == OPEN;
    bool rounds_up =
        number_attribute(node, "ceil_mode", 0, 0) && given.axis.stride > 1 && (is_open || has_overhang(&given));
    bool agrees = is_open ? !rounds_up && given.begin == given.end && given.begin != OPEN
                          : count_steps(&given, given.end) + rounds_up == count_steps(&given, given.begin);
    if (rounds_up && (!agrees || is_average))
        skip_for_size(node, &given, "ceil_mode adds a window that the op lacks");
    if (!agrees)
        skip_for_size(node, &given, "the op cannot pad one side more than the other");
    given.axis.pad = given.begin;
    return given.axis;
}

static Axis max_axis(Node *node, Given given) { return pooling_axis(node, given, false); }
static Axis average_axis(Node *node, Given given) { return pooling_axis(node, given, true); }

/* ---- Transposed convolution ---- */

/* It is the gradient of the convolution that takes its output back to the size of its input. */
static Axis transposed_axis(Node *node, Given given) {
    Axis axis = given.axis;
    int64_t added = list_attribute(node, "output_padding", given.index, given.count, 0, 0);
    int64_t unpadded = axis.size == OPEN ? OPEN : axis.stride * (axis.size - 1) + added + given.span;

    /* Some exporters put the batch and the channels in output_shape too. */
    const Onnx__AttributeProto *shape = find_attribute(node->proto, "output_shape");
    size_t skipped = shape && shape->n_ints == given.count + 2 ? 2 : 0;
    axis.size = list_attribute(node, "output_shape", skipped + given.index, skipped + given.count, 1, OPEN);
    if (axis.size != OPEN && unpadded == OPEN) {
        node->has_open_sizes = true;
        skip_node(node, "output_shape makes the padding depend on a size that is not fixed");
        return axis;
    }
    if (axis.size != OPEN)
        split_padding(&given, unpadded - axis.size);
    else if (given.is_same)
        split_padding(&given, added + given.span - axis.stride);

    if (unpadded != OPEN) {
        axis.size = unpadded - given.begin - given.end;
        if (axis.size < 1)
            skip_node(node, "the padding leaves an output of size %" PRId64, axis.size);
    }
    axis.pad = given.begin;
    axis.extra_pad = given.end > given.begin ? given.end - given.begin : 0;
    if (given.begin < 0)
        skip_node(node, "the output starts before the filter does");
    if (added + given.begin + axis.extra_pad - given.end >= axis.stride)
        skip_node(node, "the op's output cannot gain a whole stride at its end, by output_padding or uneven pads");
    return axis;
}

/* ---- Both axes ---- */

static Window read_window(Node *node, const Value *x, const Value *weight, Axis translate(Node *, Given)) {
    const Onnx__AttributeProto *filter = find_attribute(node->proto, "kernel_shape");
    int64_t rank = common_size(node, "their rank", x->has_shape ? (int64_t)x->shape.count : OPEN,
                               weight->has_shape ? (int64_t)weight->shape.count : OPEN);
    if (rank == OPEN && filter)
        rank = (int64_t)filter->n_ints + 2;

    const Axis one_row = {.size = 1, .taps = 1, .stride = 1, .dilation = 1};
    Window window = {one_row, one_row};
    if (rank == OPEN) {
        skip_node(node, "the size of the window is not in the file");
    } else if (rank == 3) {
        window.across = translate(node, read_axis(node, x, weight, 0, 1));
    } else if (rank == 4) {
        window.down = translate(node, read_axis(node, x, weight, 0, 2));
        window.across = translate(node, read_axis(node, x, weight, 1, 2));
    } else {
        skip_node(node, "the input has rank %" PRId64 ", and the op takes 3 or 4: images of one or two dimensions",
                  rank);
    }
    return window;
}

Window convolution_window(Node *node, const Value *x, const Value *weight) {
    return read_window(node, x, weight, convolution_axis);
}

Window transposed_window(Node *node, const Value *x, const Value *weight) {
    return read_window(node, x, weight, transposed_axis);
}

Window max_window(Node *node, const Value *x) { return read_window(node, x, &(Value){0}, max_axis); }
Window average_window(Node *node, const Value *x) { return read_window(node, x, &(Value){0}, average_axis); }
