#include "problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"
#include "key.h"

/* A prime, so that in a large batch each row visits every place in a tile. */
enum { PERIOD = 67 };

static const char *const placement_names[PLACEMENT_COUNT] = {
    [DENSE] = "dense",
    [SHIFTED_INPUTS] = "under-aligned inputs",
    [SHIFTED_OUTPUTS] = "under-aligned outputs",
    [PADDED] = "padded rows",
    [ODD_STRIDES] = "odd strides",
};

/* ---- Calls ---- */

static int64_t stride_of(int64_t columns, Placement placement) {
    return placement == PADDED ? (columns / 8 + 1) * 8 : placement == ODD_STRIDES ? (columns + 1) | 1 : columns;
}

static Call begin_call(const Problem *problem, int64_t m, Layout layout, Placement placement) {
    Call call = {.placement = placement_names[placement], .judge = problem->pack};
    bool is_strided = placement == PADDED || placement == ODD_STRIDES;
    snprintf(call.key, sizeof call.key, "%s m=%" PRId64 " ld_x=%" PRId64 " ld_y=%" PRId64 "%s", problem->key, m,
             is_strided ? stride_of(problem->k, placement) : 0, is_strided ? stride_of(problem->n, placement) : 0,
             layout == NK && !problem->names_layout ? " weight_layout=nk" : "");
    return call;
}

/* With nothing expected yet. */
static Call place_tensors(const Problem *problem, int64_t m, int64_t first, Layout layout, Placement placement) {
    Call call = begin_call(problem, m, layout, placement);
    int64_t k = problem->k, n = problem->n, ld_x = stride_of(k, placement), ld_y = stride_of(n, placement);
    int64_t in = placement == SHIFTED_INPUTS, out = placement == SHIFTED_OUTPUTS;
    int64_t weight_rows = layout == KN ? k : n, weight_columns = layout == KN ? n : k;
    if (problem->pass != DX)
        add_input(&call, "x", problem->x, first, m, (Place){ld_x, in});
    if (problem->pass != FORWARD)
        add_input(&call, "dy", problem->dy, first, m, (Place){ld_y, in});
    if (problem->pass != DW)
        add_input(&call, "weight", problem->weights[layout], 0, weight_rows, (Place){weight_columns, in});

    if (problem->pass == FORWARD) {
        add_output(&call, "y", (Matrix){problem->out_dtype, m, n, NULL}, (Place){ld_y, out});
    } else if (problem->pass == DX) {
        add_output(&call, "dx", (Matrix){problem->out_dtype, m, k, NULL}, (Place){ld_x, out});
    } else {
        add_output(&call, "dweight", (Matrix){problem->out_dtype, weight_rows, weight_columns, NULL},
                   (Place){weight_columns, out});
        add_output(&call, "dbias", (Matrix){problem->param_dtype, 1, n, NULL}, (Place){n, out});
    }
    return call;
}

/* What the variant that lookup picks gives. */
static void run_once(const Problem *problem, int64_t m, Layout layout, Placement placement, Matrix *outputs) {
    Call call = place_tensors(problem, m, 0, layout, placement);
    set_activity("%s", call.key);
    kiln_plan *plan;
    insist(kiln_lookup(problem->pack, call.key, &plan));
    fetch_outputs(&call, plan, outputs);
    kiln_plan_free(plan);
    free_call(&call);
}

static void insist_on_product(Matrix product, Matrix a, Matrix b) {
    if (!is_product(product, a, b))
        fail("the result with which the others would be compared is not the product");
}

/* gemm_dw's bits may depend on the whole key, and on nothing else. */
static Call new_dw_call(const Problem *problem, int64_t m, Layout layout, Placement placement) {
    Matrix outputs[MOST_OUTPUTS];
    run_once(problem, m, layout, placement == SHIFTED_INPUTS || placement == SHIFTED_OUTPUTS ? DENSE : placement,
             outputs);
    if (placement == DENSE) {
        Matrix left = repeated(layout == KN ? problem->x : problem->dy, m), a = transposed(left);
        Matrix b = repeated(layout == KN ? problem->dy : problem->x, m);
        insist_on_product(outputs[0], a, b);
        free(left.bytes);
        free(a.bytes);
        free(b.bytes);
    }
    Call call = place_tensors(problem, m, 0, layout, placement);
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        expect(&call, i, outputs[i], 0);
        free(outputs[i].bytes);
    }
    return call;
}

Call new_call(const Problem *problem, int64_t m, Layout layout, Placement placement) {
    if (problem->pass == DW)
        return new_dw_call(problem, m, layout, placement);
    int64_t first = (m + 13 * (layout * PLACEMENT_COUNT + placement)) % PERIOD; /* so that each call moves the rows */
    Call call = place_tensors(problem, m, first, layout, placement);
    expect(&call, 0, problem->expected, first);
    return call;
}

/* ---- Problems ---- */

static uint32_t field_of(const kiln_key *key, const char *name) {
    return kiln_find_field(key->pack, key->op, name, strlen(name));
}

static int64_t value_of(const kiln_key *key, const char *name) { return key->slots[field_of(key, name)]; }

static bool chooses(const kiln_key *key, const char *name, const char *choice) {
    char text[64];
    kiln_message message = kiln_message_in(text, sizeof text);
    kiln_say_value(&message, key->pack, &KILN_RECORDS(key->pack, key->op, fields)[field_of(key, name)],
                   value_of(key, name));
    return strcmp(text, choice) == 0;
}

/* gemm_fwd and gemm_dx are both rows @ b, where b is the weight in one of its layouts. */
static void draw_rows_and_weights(Problem *problem, kiln_type dtype) {
    bool is_forward = problem->pass == FORWARD;
    int64_t depth = is_forward ? problem->k : problem->n, width = is_forward ? problem->n : problem->k;
    Matrix rows = random_matrix(dtype, PERIOD, depth, 1), b = random_matrix(dtype, depth, width, 2);
    make_revealing(rows, b);
    *(is_forward ? &problem->x : &problem->dy) = rows;
    problem->weights[is_forward ? KN : NK] = b;
    problem->weights[is_forward ? NK : KN] = transposed(b);
    if (problem->follows_loop)
        problem->expected = strict_product(rows, b, problem->out_dtype);
    else
        run_once(problem, PERIOD, problem->has_layout[KN] ? KN : NK, DENSE, &problem->expected);
    insist_on_product(problem->expected, rows, b);
}

Problem new_problem(kiln_pack *pack, const char *text) {
    char whole[KILN_MAX_KEY_BYTES];
    snprintf(whole, sizeof whole, "%s m=1", text);
    kiln_key key;
    insist(kiln_parse_key(pack, whole, &key));
    const char *op = kiln_text(pack, key.op->name);

    Problem problem = {.key = text, .pack = pack, .k = value_of(&key, "k"), .n = value_of(&key, "n")};
    problem.pass = strcmp(op, "gemm_fwd") == 0 ? FORWARD : strcmp(op, "gemm_dx") == 0 ? DX : DW;
    problem.follows_loop = problem.pass != DW && chooses(&key, "math", "strict");
    problem.names_layout = strstr(text, "weight_layout=") != NULL;
    problem.has_layout[KN] = chooses(&key, "weight_layout", "kn");
    problem.has_layout[NK] = !problem.names_layout || !problem.has_layout[KN];
    problem.out_dtype = (kiln_type)value_of(&key, "out_dtype");
    problem.param_dtype = (kiln_type)value_of(&key, "param_dtype");

    kiln_type dtype = (kiln_type)value_of(&key, "dtype");
    if (problem.pass == DW) {
        problem.x = random_matrix(dtype, PERIOD, problem.k, 1);
        problem.dy = random_matrix(dtype, PERIOD, problem.n, 2);
    } else {
        draw_rows_and_weights(&problem, dtype);
    }
    return problem;
}

void free_problem(Problem *problem) {
    free(problem->x.bytes);
    free(problem->dy.bytes);
    free(problem->weights[KN].bytes);
    free(problem->weights[NK].bytes);
    free(problem->expected.bytes);
}
