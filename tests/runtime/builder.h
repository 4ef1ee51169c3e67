/* Builds a pack record by record, so that the runtime is tested with no compiler. Each call adds to the latest op,
 * variant, launch or parameter. A pointer that is returned lasts until its table next grows. */
#ifndef BUILDER_H
#define BUILDER_H

#include "pack.h"

extern pack_tables built;

void begin_pack(void);
void *write_pack(size_t *bytes); /* to be freed */
kiln_pack *open_pack(void);

/* ---- In the latest op's or variant's program. The launch stage begins at the first GIVEN or ALIGNED. ---- */

pack_slot number(int64_t value);
pack_slot step(enum pack_opcode opcode, pack_slot a, pack_slot b);
pack_slot choose(pack_slot condition, pack_slot if_true, pack_slot if_false);
void add_requirement(pack_slot condition, const char *message);

/* ---- Ops ---- */

pack_op *add_op(const char *name);
void add_field(const char *name, pack_slot default_value);
void add_choice(const char *name, int32_t value);
pack_argument *add_argument(const char *name, enum pack_role role, uint32_t flags, pack_slot type);
void add_extent(pack_slot extent);
void add_property(pack_property property);

/* ---- Variants ---- */

/* It serves every key, with an image of its own that has no PTX and runs on any driver. */
pack_variant *add_variant(const char *name, const char *target);
pack_image *image_of(const pack_variant *variant);
void set_bound(uint32_t field, int64_t min, int64_t max, int64_t multiple_of);
void fix_field(uint32_t field, int64_t value);
void add_buffer(const char *name, pack_slot bytes);
void add_tensor_map(pack_tensor_map map);
pack_tensor_map im2col_map(void); /* of argument 0 as 2 items of 4 x 8 x 32 floats, to be changed and added */
pack_launch *add_launch(const char *symbol, pack_slot blocks, pack_slot threads);
void add_parameter(enum pack_source source, uint32_t index, uint32_t bytes);
void add_struct_parameter(uint32_t bytes);
void add_member(enum pack_source source, uint32_t index, uint32_t offset, uint32_t bytes);

#endif
