/* `kilnc import`: from models to a manifest on standard output. */
#ifndef KILNC_IMPORT_H
#define KILNC_IMPORT_H

/* The words are those after "import". */
void import_models(int count, char **words);

#endif
