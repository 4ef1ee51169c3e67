/* `run_layers` is the network. It is walked twice: to find how much memory it needs, and to record its launches. */
#include "network.h"

#include <stdbool.h>

#include "failure.h"
#include "picture.h"

enum { BF16_BYTES = 2, ALIGNMENT = 256, STEM_CHANNELS = 64, EXPANSION = 4 };

/* Tensors take turns in a few places, so that they stay in the cache. */
typedef enum { PICTURES, LOGITS, TRUNK, OTHER_TRUNK, INNER, OTHER_INNER, WORKSPACE, PLACES } Place;

typedef struct {
    Place place;
    int size, channels;
} Image;

typedef struct {
    kiln_pack *pack;
    Weights *weights;
    int batch, size;
    size_t bytes[PLACES];
    char *places[PLACES]; /* null in the first walk */
    void *stream;
} Walk;

/* ---- Launching ---- */

static void reserve(Walk *walk, Place place, size_t bytes) {
    if (bytes > walk->bytes[place])
        walk->bytes[place] = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static Image new_image(Walk *walk, Place place, int size, int channels) {
    reserve(walk, place, (size_t)walk->batch * size * size * channels * BF16_BYTES);
    return (Image){place, size, channels};
}

__attribute__((format(printf, 4, 5))) static void launch(Walk *walk, const kiln_arg *args, size_t count,
                                                         const char *format, ...) {
    char key[KILN_MAX_KEY_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(key, sizeof key, format, values);
    va_end(values);

    kiln_plan *plan;
    check(kiln_lookup(walk->pack, key, &plan));
    reserve(walk, WORKSPACE, kiln_workspace_bytes(plan));
    if (walk->places[WORKSPACE])
        check(kiln_launch(plan, args, count, walk->places[WORKSPACE], walk->bytes[WORKSPACE], walk->stream));
    kiln_plan_free(plan);
}

#define LAUNCH(walk, args, ...) launch(walk, args, sizeof(args) / sizeof *(args), __VA_ARGS__)

/* ---- Layers ---- */

static Image convert_pictures(Walk *walk, Place place) {
    Image y = new_image(walk, place, walk->size, COLOURS);
    reserve(walk, PICTURES, (size_t)walk->batch * y.size * y.size * COLOURS * sizeof(float));
    kiln_arg args[] = {kiln_buffer("x", walk->places[PICTURES]), kiln_buffer("y", walk->places[place])};
    LAUNCH(walk, args, "convert out_dtype=bf16 out_layout=nhwc n=%d c=%d spatial=%d", walk->batch, COLOURS,
           y.size * y.size);
    return y;
}

typedef struct {
    int channels, taps, stride;
    bool is_linear; /* it has no ReLU */
    bool adds;      /* what its output's place holds is the residual */
} Filter;

static Image convolve(Walk *walk, Image x, Filter filter, Place place) {
    Image y = new_image(walk, place, (x.size - 1) / filter.stride + 1, filter.channels);
    const void *weight =
        take_tensor(walk->weights, (size_t)y.channels * filter.taps * filter.taps * x.channels * BF16_BYTES);
    const void *bias = take_tensor(walk->weights, y.channels * sizeof(float));
    kiln_arg args[] = {kiln_buffer("x", walk->places[x.place]), kiln_buffer("weight", weight),
                       kiln_buffer("bias", bias), kiln_buffer("residual", filter.adds ? walk->places[place] : NULL),
                       kiln_buffer("y", walk->places[place])};
    LAUNCH(walk, args,
           "conv2d_fwd dtype=bf16 layout=nhwc act=%s n=%d c=%d h=%d w=%d k=%d r=%d s=%d "
           "stride_h=%d stride_w=%d pad_h=%d pad_w=%d",
           filter.is_linear ? "none" : "relu", walk->batch, x.channels, x.size, x.size, y.channels, filter.taps,
           filter.taps, filter.stride, filter.stride, filter.taps / 2, filter.taps / 2);
    return y;
}

static Image pool(Walk *walk, Image x, const char *mode, int taps, int stride, int pad, Place place) {
    Image y = new_image(walk, place, (x.size + 2 * pad - taps) / stride + 1, x.channels);
    kiln_arg args[] = {kiln_buffer("x", walk->places[x.place]), kiln_buffer("y", walk->places[place])};
    LAUNCH(walk, args,
           "pool2d dtype=bf16 layout=nhwc mode=%s n=%d c=%d h=%d w=%d r=%d s=%d "
           "stride_h=%d stride_w=%d pad_h=%d pad_w=%d",
           mode, walk->batch, x.channels, x.size, x.size, taps, taps, stride, stride, pad, pad);
    return y;
}

static void classify(Walk *walk, Image x) {
    size_t classes = walk->weights->design.classes;
    reserve(walk, LOGITS, walk->batch * classes * sizeof(float));
    const void *weight = take_tensor(walk->weights, classes * x.channels * BF16_BYTES);
    const void *bias = take_tensor(walk->weights, classes * sizeof(float));
    kiln_arg args[] = {kiln_buffer("x", walk->places[x.place]), kiln_buffer("weight", weight),
                       kiln_buffer("bias", bias), kiln_buffer("y", walk->places[LOGITS])};
    LAUNCH(walk, args, "gemm_fwd dtype=bf16 out_dtype=f32 weight_layout=nk m=%d k=%d n=%zu", walk->batch, x.channels,
           classes);
}

/* ---- The network ---- */

/* Its last convolution adds into the shortcut, in place. */
static Image run_block(Walk *walk, Image x, int width, int stride) {
    bool is_bottleneck = walk->weights->design.is_bottleneck;
    int channels = is_bottleneck ? EXPANSION * width : width;
    Image shortcut = x, inner = x;
    if (stride > 1 || x.channels != channels)
        shortcut =
            convolve(walk, x, (Filter){channels, 1, stride, .is_linear = true}, x.place == TRUNK ? OTHER_TRUNK : TRUNK);
    if (is_bottleneck)
        inner = convolve(walk, x, (Filter){width, 1, .stride = 1}, OTHER_INNER);
    inner = convolve(walk, inner, (Filter){width, 3, .stride = stride}, INNER);
    return convolve(walk, inner, (Filter){channels, is_bottleneck ? 1 : 3, 1, .adds = true}, shortcut.place);
}

static kiln_status run_layers(void *stream, void *context) {
    Walk *walk = context;
    Weights *weights = walk->weights;
    walk->stream = stream;
    weights->taken = 0;

    Image x = convert_pictures(walk, INNER);
    x = convolve(walk, x, (Filter){STEM_CHANNELS, 7, .stride = 2}, OTHER_TRUNK);
    x = pool(walk, x, "max", 3, 2, 1, TRUNK);
    for (int stage = 0; stage < STAGES; stage++)
        for (uint32_t block = 0; block < weights->design.blocks[stage]; block++)
            x = run_block(walk, x, STEM_CHANNELS << stage, stage > 0 && block == 0 ? 2 : 1);
    classify(walk, pool(walk, x, "avg", x.size, 1, 0, INNER));

    if (weights->taken != weights->layer_bytes)
        fail("%s has more weights than a plain ResNet of its depth", weights->path);
    return KILN_OK;
}

Network record_network(kiln_pack *pack, Weights *weights, int batch, int size) {
    Walk walk = {.pack = pack, .weights = weights, .batch = batch, .size = size};
    check(run_layers(NULL, &walk));

    Network network = {0};
    size_t total = 0;
    for (Place place = 0; place < PLACES; place++)
        total += walk.bytes[place];
    check(kiln_allocate(total, &network.memory));
    for (Place place = 0; place < PLACES; place++)
        walk.places[place] = place == 0 ? network.memory : walk.places[place - 1] + walk.bytes[place - 1];
    network.pictures = (void *)walk.places[PICTURES];
    network.logits = (void *)walk.places[LOGITS];

    check(kiln_graph_record(run_layers, &walk, &network.graph));
    return network;
}

void free_network(Network *network) {
    kiln_graph_free(network->graph);
    check(kiln_free(network->memory));
}
