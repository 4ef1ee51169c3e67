/* The text that libclang and nvcc both read. */
#ifndef KILNC_EMIT_H
#define KILNC_EMIT_H

#include "templates.h"

void append_unit_head(Text *text, pack_target architecture, Strings angle_includes);

/* The variant's namespace. For libclang the template is pasted in, so that an offset tells the variant. */
void append_variant(Text *text, const Variant *variant, bool paste_template);

#endif
