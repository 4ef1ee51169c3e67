/* A tuning file: which template and knobs won for each shape and target. docs/kilnc.md describes it. */
#ifndef KILNC_TUNING_FILE_H
#define KILNC_TUNING_FILE_H

#include "shape_text.h"

typedef struct {
    const char *path;
    Place named_at;
} TuningFile;
typedef LIST(TuningFile) TuningFiles;

typedef struct {
    ShapeText shape;
    pack_target target;
    const char *template; /* null if the untuned choice stood */
    NamedValues knobs;
    bool has_source_hash;
    uint64_t source_hash; /* of the template when it was timed */
    Place place;
} Record;
typedef LIST(Record) Records;

/* Checks only the form, and so needs no op. */
Records read_tuning_file(TuningFile file);

#endif
