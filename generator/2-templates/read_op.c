/* An op's header, read with every field symbolic. */
#include <strings.h>

#include "catalog.h"
#include "kiln.h"
#include "lower.h"
#include "manifest.h"

enum { USUAL_SAMPLE = 64 };

typedef struct {
    Lowering lowering;
    Edits *edits;
} OpReader;

static void stop_on_error(const Lowering *lowering) {
    if (lowering->error)
        fail(lowering->error_place, "%s", lowering->error);
}

static const Expression *from_key(Lowering *lowering, CXCursor at, Value value) {
    const Expression *integer = use_integer(lowering, at, value);
    if (integer->needs & NEEDS_ARGUMENTS)
        complain(lowering, at, "this may depend on the key, but not on 'given' or 'aligned'");
    stop_on_error(lowering);
    return integer;
}

/* ---- Fields ---- */

static void check_letter_case(const char *name, Strings earlier, Place place) {
    for (size_t i = 0; i < earlier.count; i++)
        if (strcasecmp(earlier.items[i], name) == 0)
            fail(place, "keys ignore letter case, so they cannot tell '%s' from '%s'", name, earlier.items[i]);
}

static void add_field(OpReader *reader, CXCursor declaration, Field field, Edit edit) {
    Lowering *lowering = &reader->lowering;
    field.name = name_of(declaration);
    field.place = place_of(lowering->parse, declaration);
    if (lowering->op->fields.count == PACK_MAX_FIELDS)
        fail(field.place, "an op has at most %d key fields", PACK_MAX_FIELDS);
    if (has_word(ENTRY_KEYS, field.name))
        fail(field.place, "a key field cannot be called '%s', which has its own meaning in a manifest", field.name);
    check_letter_case(field.name, field_names(lowering->op), field.place);
    PUSH(lowering->draft->fields, field);
    PUSH(*reader->edits, edit);
}

/* The declaration is going to be rewritten, so it must really be in the text. */
static void expect_written(const Lowering *lowering, CXCursor cursor, const char *word) {
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &offset);
    Scanner scanner = scan_text(lowering->parse->source->text);
    scanner.next += offset;
    if (!token_is(next_token(&scanner), word))
        fail(place_of(lowering->parse, cursor), "a macro cannot declare a key field: share it through an #include");
}

/* `Dim m, n = 1;` becomes `using bound::m; using bound::n;`. */
static void read_dimension(OpReader *reader, CXCursor declaration, CXCursor initialiser) {
    Lowering *lowering = &reader->lowering;
    expect_written(lowering, declaration, name_of(declaration));
    Field field = {.sample = USUAL_SAMPLE};
    if (clang_Cursor_getNumArguments(initialiser) != 0)
        field.default_value = from_key(lowering, declaration, lower(lowering, initialiser));
    if (field.default_value && field.default_value->max < 0)
        fail(place_of(lowering->parse, declaration), "a dimension's default cannot be negative");

    Span span = span_of(declaration);
    size_t previous_end = reader->edits->count ? reader->edits->items[reader->edits->count - 1].end : 0;
    bool continues = span.start < previous_end;
    const char *replacement = format("%susing bound::%s", continues ? "; " : "", name_of(declaration));
    add_field(reader, declaration, field, (Edit){continues ? previous_end : span.start, span.end, replacement});
}

static NamedValues read_choices(const Lowering *lowering, CXCursor list) {
    if (kind_of(list) == CXCursor_DeclRefExpr)
        list = without_conversions(clang_Cursor_getVarDeclInitializer(clang_getCursorReferenced(list)));
    Cursors items = children_of(list);
    NamedValues choices = {0};
    for (size_t i = 0; i < items.count; i++) {
        CXCursor enumerator = clang_getCursorReferenced(without_conversions(items.items[i]));
        Place place = place_of(lowering->parse, items.items[i]);
        if (kind_of(enumerator) != CXCursor_EnumConstantDecl)
            fail(place, "each choice must be an enumerator, whose name keys use");
        long long value = clang_getEnumConstantDeclValue(enumerator);
        if (value != (int32_t)value)
            fail(place, "a choice's value must fit in 32 bits");
        for (size_t j = 0; j < choices.count; j++)
            if (choices.items[j].value == value)
                fail(place, "this has the same value as the choice '%s'", choices.items[j].name);
        check_letter_case(name_of(enumerator), choice_names(&(Field){.choices = choices}), place);
        PUSH(choices, (NamedValue){name_of(enumerator), (int32_t)value});
    }
    if (choices.count == 0)
        fail(place_of(lowering->parse, list), "list the choices in braces");
    return choices;
}

/* `one_of(` becomes `bound::NAME(`. */
static void read_choice(OpReader *reader, CXCursor declaration, CXCursor call) {
    Lowering *lowering = &reader->lowering;
    CXCursor callee = without_conversions(child_at(call, 0));
    expect_written(lowering, callee, "one_of");
    Field field = {.choices = read_choices(lowering, without_conversions(clang_Cursor_getArgument(call, 0)))};
    if (clang_Cursor_getNumArguments(call) == 2) {
        CXCursor usual = clang_Cursor_getArgument(call, 1);
        field.default_value = from_key(lowering, usual, lower(lowering, usual));
        if (is_constant(field.default_value) && !choice_name(&field, field.default_value->value))
            fail(place_of(lowering->parse, usual), "the default is not one of the choices");
    }
    Span span = span_of(callee);
    add_field(reader, declaration, field, (Edit){span.start, span.end, format("bound::%s", name_of(declaration))});
}

/* ---- Arguments ---- */

/* For the argument that is added next. */
static void read_extents(Lowering *lowering, CXCursor at, Value extents, Argument *argument) {
    for (unsigned i = 0; i < extents.index; i++)
        PUSH(argument->extents, from_key(lowering, at, extents.parts[i]));
    const Expression *rank = from_key(lowering, at, integer_value(length_of(extents)));
    for (unsigned lower_rank = 0; lower_rank < extents.index; lower_rank++) {
        const Expression *applies = combine(PACK_EQUAL, rank, constant(lower_rank), NULL);
        if (!is_exactly(applies, 0))
            PUSH(lowering->draft->properties,
                 (Property){PACK_RANK, (unsigned)lowering->op->arguments.count, lower_rank, .condition = applies});
    }
}

static void read_tensor(Lowering *lowering, const Call *call, Argument *argument) {
    static const unsigned presence_flags[] = {0, PACK_OPTIONAL, PACK_OPTIONAL | PACK_SELDOM};
    read_extents(lowering, argument_at(call, 1), call->arguments[1], argument);
    if (call->count < 3)
        return;
    const Expression *presence = from_key(lowering, argument_at(call, 2), call->arguments[2]);
    if (!is_constant(presence) || presence->value < 0 || presence->value > 2)
        fail(place_of(lowering->parse, argument_at(call, 2)), "this must be 'required', 'optional' or 'seldom'");
    argument->flags = presence_flags[presence->value];
}

static void read_scalar(const Call *call, Argument *argument) {
    if (is_exactly(argument->type, KILN_F16) || is_exactly(argument->type, KILN_BF16))
        fail(argument->place, "a Scalar cannot be a 16-bit float: use f32");
    if (call->count == 2) {
        argument->flags = PACK_OPTIONAL;
        argument->default_value = call->arguments[1].real;
    }
}

static void read_argument(Lowering *lowering, CXCursor declaration, CXCursor initialiser, enum pack_role role) {
    Argument argument = {name_of(declaration), role, .place = place_of(lowering->parse, declaration)};
    if (lowering->op->arguments.count == PACK_MAX_ARGUMENTS)
        fail(argument.place, "an op has at most %d arguments", PACK_MAX_ARGUMENTS);
    Call call;
    Value problem = lower_arguments(lowering, initialiser, &call);
    if (is_problem(problem))
        fail(place_of(lowering->parse, problem.cursor), "%s", problem.text);
    if (kind_of(clang_getCursorReferenced(initialiser)) != CXCursor_Constructor || call.count == 0 ||
        call.arguments[0].kind != VALUE_INTEGER)
        fail(argument.place, "declare an argument as 'In x{type, {extents}}' or 'Scalar s{type}'");
    argument.type = from_key(lowering, declaration, call.arguments[0]);
    if (role == PACK_SCALAR)
        read_scalar(&call, &argument);
    else
        read_tensor(lowering, &call, &argument);
    PUSH(lowering->draft->arguments, argument);
}

/* ---- The whole op ---- */

static void read_variable(OpReader *reader, CXCursor declaration) {
    static const char *const roles[] = {
        [PACK_IN] = "In", [PACK_OUT] = "Out", [PACK_IN_OUT] = "InOut", [PACK_SCALAR] = "Scalar"};
    CXCursor initialiser = without_conversions(clang_Cursor_getVarDeclInitializer(declaration));
    if (is_kiln_type(type_of(declaration), "Range"))
        read_dimension(reader, declaration, initialiser);
    else if (kind_of(initialiser) == CXCursor_CallExpr && is_kiln(clang_getCursorReferenced(initialiser), "one_of"))
        read_choice(reader, declaration, initialiser);
    for (enum pack_role role = PACK_IN; role <= PACK_SCALAR; role++)
        if (is_kiln_type(type_of(declaration), roles[role]))
            read_argument(&reader->lowering, declaration, initialiser, role);
}

Op *read_op(const Catalog *catalog, const Listing *listing, Edits *edits) {
    Source source = {0};
    flatten(&source, &catalog->search, listing->file);
    sort_headers(&catalog->search, &source);
    Parse parse = parse_text(&catalog->search, &source, source.text, ANY_TARGET);
    const ParseError *mistake = first_mistake(parse.errors);
    if (mistake)
        fail(mistake->place, "%s", mistake->message);

    Op *op = NEW(Op);
    *op = (Op){.name = listing->op, .place = listing->place, .flops = constant(0)};
    OpReader reader = {{.parse = &parse, .op = op, .draft = op, .path = constant(1)}, edits};
    Cursors declarations = within_namespace(parse.declarations, op->name);
    for (size_t i = 0; i < declarations.count; i++)
        if (kind_of(declarations.items[i]) == CXCursor_VarDecl)
            read_variable(&reader, declarations.items[i]);
    CXCursor rules = find_top_function(&parse, declarations, "rules");
    if (exists(rules))
        lower_top_function(&reader.lowering, rules);
    stop_on_error(&reader.lowering);
    close_parse(&parse);
    return op;
}
