#include "batch.h"

#include <string.h>

#include "numbers.h"

ModelInputs find_inputs(const Onnx__GraphProto *graph, const Scope *scope) {
    ModelInputs inputs = {0};
    for (size_t i = 0; i < graph->n_input; i++) {
        const Value *value = find_value(scope, graph->input[i]->name);
        if (value->type && !value->constant)
            PUSH(inputs, (ModelInput){graph->input[i]->name, value});
    }
    return inputs;
}

static bool says_batch(const char *symbol) {
    return symbol && (strstr(symbol, "batch") || strstr(symbol, "Batch") || strstr(symbol, "BATCH"));
}

static void add_symbol(Batch batch, const char *symbol) { *named_slot(batch.symbols, symbol) = batch.symbols; }

bool is_batch(Batch batch, const char *symbol) { return symbol && *named_slot(batch.symbols, symbol); }

/* It is what the inputs call a batch, else what they lead with. */
Batch find_batch(ModelInputs inputs) {
    Batch batch = {.symbols = NEW(HashTable)};
    for (size_t i = 0; i < inputs.count; i++)
        for (size_t axis = 0; axis < inputs.items[i].value->shape.count; axis++)
            if (says_batch(inputs.items[i].value->shape.items[axis].symbol))
                add_symbol(batch, inputs.items[i].value->shape.items[axis].symbol);
    if (batch.symbols->count)
        return batch;

    bool is_open = false;
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.items[i].value->shape.count < 2)
            continue;
        Dimension first = inputs.items[i].value->shape.items[0];
        is_open |= first.size == OPEN;
        if (first.symbol)
            add_symbol(batch, first.symbol);
        if (!batch.exported)
            batch.exported = first.size;
    }
    batch.exported = is_open ? 0 : batch.exported;
    return batch;
}

/* symbol = factor {"*" factor}, as in 196*batch. Multiplies by its numbers, and counts its batches. */
static int64_t multiply_by_symbol(int64_t size, Batch batch, const char *symbol, size_t *batches) {
    Strings factors = is_batch(batch, symbol) ? (Strings){&symbol, 1} : split_words(symbol, "* ");
    for (size_t i = 0; i < factors.count; i++) {
        int64_t number = 0;
        if (is_batch(batch, factors.items[i]))
            ++*batches;
        else
            size = multiply_sizes(size, read_whole_number(factors.items[i], &number) || !number ? OPEN : number);
    }
    return size;
}

/* ONNX's shape inference makes up such names where it loses track. */
static bool is_nameless(Batch batch, Dimension dimension) {
    return dimension.size == OPEN && !is_batch(batch, dimension.symbol) &&
           (!dimension.symbol || starts_with(dimension.symbol, "unk__"));
}

Rows count_rows(Batch batch, const Value *value, size_t axes) {
    Rows rows = {.count = size_of_axes(value, 0, axes)};
    if (value->constant || !value->has_shape || axes == 0 || axes > value->shape.count)
        return rows;
    if (rows.count != OPEN) {
        if (batch.exported && rows.count % batch.exported == 0)
            rows.per_sample = rows.count / batch.exported;
        return rows;
    }

    rows.is_guess = is_nameless(batch, value->shape.items[0]);
    size_t batches = rows.is_guess;
    int64_t others = 1;
    for (size_t axis = rows.is_guess; axis < axes; axis++) {
        Dimension dimension = value->shape.items[axis];
        others = dimension.symbol ? multiply_by_symbol(others, batch, dimension.symbol, &batches)
                                  : multiply_sizes(others, dimension.size);
    }
    if (batches == 1 && others != OPEN)
        rows.per_sample = others;
    return rows;
}
