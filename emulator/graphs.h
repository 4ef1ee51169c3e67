/* CUDA graphs for a stand-in driver: a graph is the list of the launches that one stream captured. */
#ifndef KILN_EMULATOR_GRAPHS_H
#define KILN_EMULATOR_GRAPHS_H

#include "driver.h"

typedef struct Graph Graph;

bool begin_capture(void *stream); /* false if there is no memory */
Graph *capture_of(void *stream);  /* null unless it is capturing */
Graph *end_capture(void *stream); /* null if the capture was spoilt */

/* For a call that a capturing stream does not allow. Tells whether it was capturing. */
bool spoil_capture(void *stream);

/* Keeps a copy of the launch, which must be libkiln's, and of its parameters. False if there is no memory. */
bool add_to_graph(Graph *graph, const cuda_launch_config *config, void *function, void **parameters);

/* Stops at the first launch that fails. */
typedef cuda_result RunLaunch(const cuda_launch_config *config, void *function, void **parameters);
cuda_result replay_graph(Graph *graph, void *stream, RunLaunch *run);

/* A graph never changes once its capture has ended, so it also serves as the executable one. */
Graph *share_graph(Graph *graph);
void release_graph(Graph *graph);

#endif
