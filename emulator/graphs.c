#include "graphs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "format.h"

typedef struct Node {
    struct Node *next;
    void *function, *parameters[PACK_MAX_PARAMETERS];
    cuda_launch_config config;
    cuda_launch_attribute attributes[];
} Node;

struct Graph {
    Graph *next_capture;
    void *stream;
    bool is_spoilt;
    int owners;
    Node *first, **end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Graph *captures;

/* ---- Capturing ---- */

bool begin_capture(void *stream) {
    Graph *graph = malloc(sizeof *graph);
    if (!graph)
        return false;
    pthread_mutex_lock(&lock);
    *graph = (Graph){.next_capture = captures, .stream = stream, .owners = 1, .end = &graph->first};
    captures = graph;
    pthread_mutex_unlock(&lock);
    return true;
}

static Graph *find_capture(void *stream, bool is_ending) {
    if (!stream) /* the default stream cannot capture */
        return NULL;
    pthread_mutex_lock(&lock);
    Graph **link = &captures;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next_capture;
    Graph *graph = *link;
    if (graph && is_ending)
        *link = graph->next_capture;
    pthread_mutex_unlock(&lock);
    return graph;
}

Graph *capture_of(void *stream) { return find_capture(stream, false); }

Graph *end_capture(void *stream) {
    Graph *graph = find_capture(stream, true);
    if (!graph || !graph->is_spoilt)
        return graph;
    release_graph(graph);
    return NULL;
}

bool spoil_capture(void *stream) {
    Graph *graph = capture_of(stream);
    if (graph)
        graph->is_spoilt = true;
    return graph;
}

static void free_node(Node *node) {
    for (int i = 0; i < PACK_MAX_PARAMETERS; i++)
        free(node->parameters[i]);
    free(node);
}

bool add_to_graph(Graph *graph, const cuda_launch_config *config, void *function, void **parameters) {
    Node *node = malloc(sizeof *node + config->attribute_count * sizeof *node->attributes);
    if (!node)
        return false;
    *node = (Node){.function = function, .config = *config};
    node->config.attributes = node->attributes;
    for (unsigned i = 0; i < config->attribute_count; i++)
        node->attributes[i] = config->attributes[i];
    const kiln_launch_config *whole = (const kiln_launch_config *)config;
    const pack_parameter *declared = whole->parameters;
    for (uint32_t i = 0; i < whole->parameter_count; i++) {
        node->parameters[i] = malloc(declared[i].bytes);
        if (!node->parameters[i]) {
            free_node(node);
            return false;
        }
        memcpy(node->parameters[i], parameters[i], declared[i].bytes);
    }
    pthread_mutex_lock(&lock);
    *graph->end = node;
    graph->end = &node->next;
    pthread_mutex_unlock(&lock);
    return true;
}

/* ---- Finished graphs ---- */

cuda_result replay_graph(Graph *graph, void *stream, RunLaunch *run) {
    cuda_result result = 0;
    for (Node *node = graph->first; node && result == 0; node = node->next) {
        cuda_launch_config config = node->config;
        config.stream = stream;
        result = run(&config, node->function, node->parameters);
    }
    return result;
}

Graph *share_graph(Graph *graph) {
    graph->owners++;
    return graph;
}

void release_graph(Graph *graph) {
    if (--graph->owners)
        return;
    for (Node *node = graph->first, *next; node; node = next) {
        next = node->next;
        free_node(node);
    }
    free(graph);
}
