/* The keys of one variant as a space to search: its open dimensions are the axes. It is explored by evaluating the op's
 * rules and the variant's recipe, and needs no driver. */
#ifndef KILN_TOOL_TERRAIN_H
#define KILN_TOOL_TERRAIN_H

#include "plan.h"

typedef struct {
    const kiln_pack *pack;
    const pack_op *op;
    const pack_variant *variant;
    const kiln_device *device;
    const pack_bound *bounds;
    unsigned axes[PACK_MAX_FIELDS], axis_count; /* the fields that are open */
    const pack_variant **references;            /* those for the variant's types and options that run on the device */
    size_t reference_count;
} Terrain;

typedef struct {
    int64_t fields[PACK_MAX_FIELDS];
} Point;

typedef enum {
    INVALID, /* the op's rules forbid it, or no reference serves it */
    OUTSIDE, /* valid, but the variant does not serve it */
    INSIDE,
} Standing;

typedef struct {
    Point point;
    Standing standing;
    unsigned shortfall; /* 0 inside, and the greater the more conditions fail */
    unsigned guard;     /* outside: tells one reason for that from another */
    int64_t size;       /* if valid: the most of its elements, its multiply-adds and the threads that it launches */
    bool is_empty;      /* if valid: a required tensor has no elements */
} Place;

Terrain open_terrain(const kiln_pack *pack, const pack_op *op, const pack_variant *variant, const kiln_device *device);
void close_terrain(Terrain *terrain);

Point typical_point(const Terrain *terrain);
Place place_at(const Terrain *terrain, Point point);

/* Runs the recipe for a call with these arguments, all aligned, and tells whether the variant serves the point. That
 * must be within the variant's bounds, but need not be a valid key. */
bool run_recipe(const Terrain *terrain, const Point *point, uint32_t given, int64_t slots[PACK_MAX_SLOTS]);

/* 0 if the launch does not run. */
int64_t blocks_of(const pack_launch *launch, const int64_t *slots);

/* Moves a point along an axis, up (1) or down (-1), to the nearest place of at least this standing. If it finds none,
 * the result has a lower one. */
Place nearest_place(const Terrain *terrain, Point point, unsigned axis, int direction, Standing least);

/* Moves a point along any axes but `pinned` (or PACK_NONE) until it is inside, or can get no nearer to that. */
Place settle(const Terrain *terrain, Point point, unsigned pinned);

static inline Point moved(Point point, unsigned axis, int64_t value) {
    point.fields[axis] = value;
    return point;
}

/* The least value above 0 that the bound allows. */
static inline int64_t least_positive(const pack_bound *bound) {
    return bound->min ? ((bound->min - 1) / bound->multiple_of + 1) * bound->multiple_of : bound->multiple_of;
}

#define LARGEST_DIMENSION (INT64_C(1) << 48) /* that is searched: far from overflow, and from any device's memory */

#endif
