/* The keys of one variant as a space whose axes are its open dimensions, apart from row strides. A point of it is
 * probed by evaluating the op's rules and the variant's recipe, so nothing here needs a driver. */
#ifndef KILN_TOOL_SPACE_H
#define KILN_TOOL_SPACE_H

#include "plan.h"
#include "spacing.h"

typedef struct {
    const kiln_pack *pack;
    const pack_op *op;
    const pack_variant *variant;
    const kiln_device *device;
    const pack_bound *bounds;
    unsigned axes[PACK_MAX_FIELDS], axis_count; /* the fields that are open */
    const pack_variant **references;            /* those for the variant's types and options that run on the device */
    size_t reference_count;
    StrideFields strides;
    uint32_t looped;   /* a bit for each field on which no grid depends, so that only a kernel's loop can cover it */
    uint32_t settings; /* a bit for each axis that has a default, like a window's stride or padding */
} KeySpace;

/* A value for each field of the op, which need not make a valid key. Probing sets the stride fields from their Spacing,
 * so that they follow the other fields along any axis. */
typedef struct {
    int64_t fields[PACK_MAX_FIELDS];
    uint8_t spacings[PACK_MAX_FIELDS];
} Point;

typedef enum {
    INVALID, /* the op's rules forbid it, or no reference serves it */
    OUTSIDE, /* valid, but the variant does not serve it */
    INSIDE,
} Standing;

/* A point, and what was learnt there. */
typedef struct {
    Point point;
    Standing standing;
    unsigned shortfall; /* 0 inside, and the greater the more conditions fail */
    unsigned guard;     /* outside: tells one reason for that from another */
    int64_t size;       /* if valid: the most of its elements, its multiply-adds and the threads that it launches */
    bool is_empty;      /* if valid: a required tensor has no elements */
    bool hides_stride;  /* if valid: a tensor whose stride is open has only one row */
} Probe;

KeySpace open_space(const kiln_pack *pack, const pack_op *op, const pack_variant *variant, const kiln_device *device);
void close_space(KeySpace *space);

Point typical_point(const KeySpace *space);
Probe probe_at(const KeySpace *space, Point point);

/* Runs the recipe for a call with these arguments, all aligned, and tells whether the variant serves the point. That
 * must be within the variant's bounds, but need not be a valid key. */
bool run_recipe(const KeySpace *space, const Point *point, uint32_t given, int64_t slots[PACK_MAX_SLOTS]);

/* 0 if the launch does not run. */
int64_t blocks_of(const pack_launch *launch, const int64_t *slots);

/* Moves a point along an axis, up (1) or down (-1), to the nearest one of at least this standing. If it finds none,
 * the result has a lower one. */
Probe nearest_probe(const KeySpace *space, Point point, unsigned axis, int direction, Standing least);

/* Moves a point along any axes but `pinned` (or PACK_NONE) until it is inside, or can get no nearer to that. */
Probe settle(const KeySpace *space, Point point, unsigned pinned);

static inline Point moved(Point point, unsigned axis, int64_t value) {
    point.fields[axis] = value;
    return point;
}

static inline Point respaced(Point point, unsigned field, Spacing spacing) {
    point.spacings[field] = (uint8_t)spacing;
    return point;
}

static inline bool is_setting(const KeySpace *space, unsigned axis) { return space->settings >> axis & 1; }

/* A setting costs little of the budget however large it is, but then hides the sizes: with a padding of 500, a window
 * reads hardly anything else. So it mostly stays within this of its typical value. */
enum { SETTING_REACH = 3 };

static inline bool is_far(const KeySpace *space, unsigned axis, int64_t value) {
    const pack_bound *bound = &space->bounds[axis];
    return is_setting(space, axis) && (value - bound->typical) / bound->multiple_of > SETTING_REACH;
}

/* The least value above 0 that the bound allows. */
static inline int64_t least_positive(const pack_bound *bound) {
    return bound->min ? ((bound->min - 1) / bound->multiple_of + 1) * bound->multiple_of : bound->multiple_of;
}

#define LARGEST_DIMENSION (INT64_C(1) << 48) /* that is searched: far from overflow, and from any device's memory */

#endif
