/* Shapes files: tables with a column for each of some fields of an op, and a row for each shape. */
#ifndef KILNC_SHAPES_H
#define KILNC_SHAPES_H

#include "model.h"
#include "yaml_tree.h"

/* Each row as a mapping from field names to texts, as if it stood in the manifest. Empty cells and notes are left
 * out, and each key's place is that of its column's heading. */
YamlList read_shapes(const char *path, const Op *op, Place wanted_at);

#endif
