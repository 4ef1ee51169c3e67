#include "syntax.h"

#include <stdlib.h>
#include <string.h>

/* ---- Names ---- */

const char *keep_string(CXString string) {
    const char *text = clang_getCString(string);
    const char *copy = format("%s", text ? text : "");
    clang_disposeString(string);
    return copy;
}

const char *name_of(CXCursor cursor) { return keep_string(clang_getCursorSpelling(cursor)); }

bool is_named(CXCursor cursor, const char *name) {
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *text = clang_getCString(spelling);
    bool is_same = text && strcmp(text, name) == 0;
    clang_disposeString(spelling);
    return is_same;
}

bool is_declared_in(CXCursor declaration, const char *scope) {
    return is_named(clang_getCursorSemanticParent(declaration), scope);
}

bool is_kiln(CXCursor declaration, const char *name) {
    return is_named(declaration, name) && is_declared_in(declaration, "kiln");
}

/* ---- The tree ---- */

typedef struct {
    unsigned count, wanted;
    CXCursor last;
} Walk;

static enum CXChildVisitResult step_to_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Walk *walk = data;
    walk->last = child;
    return walk->count++ == walk->wanted ? CXChildVisit_Break : CXChildVisit_Continue;
}

static Walk walk_children(CXCursor parent, unsigned wanted) {
    Walk walk = {0, wanted, clang_getNullCursor()};
    clang_visitChildren(parent, step_to_child, &walk);
    return walk;
}

CXCursor child_at(CXCursor parent, unsigned index) {
    Walk walk = walk_children(parent, index);
    return walk.count > index ? walk.last : clang_getNullCursor();
}

CXCursor last_child(CXCursor parent) { return walk_children(parent, UINT32_MAX).last; }
unsigned child_count(CXCursor parent) { return walk_children(parent, UINT32_MAX).count; }

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    PUSH(*(Cursors *)data, child);
    return CXChildVisit_Continue;
}

Cursors children_of(CXCursor parent) {
    Cursors children = {0};
    clang_visitChildren(parent, collect_child, &children);
    return children;
}

CXCursor body_of(CXCursor function) {
    CXCursor last = last_child(clang_getCursorDefinition(function));
    return kind_of(last) == CXCursor_CompoundStmt ? last : clang_getNullCursor();
}

CXCursor without_conversions(CXCursor expression) {
    while ((kind_of(expression) == CXCursor_UnexposedExpr || kind_of(expression) == CXCursor_ParenExpr) &&
           child_count(expression) == 1)
        expression = last_child(expression);
    return expression;
}

Cursors within_namespace(Cursors declarations, const char *name) {
    Cursors inside = {0};
    for (size_t i = 0; i < declarations.count; i++)
        if (kind_of(declarations.items[i]) == CXCursor_Namespace && is_named(declarations.items[i], name))
            clang_visitChildren(declarations.items[i], collect_child, &inside);
    return inside;
}

CXCursor find_declaration(Cursors declarations, enum CXCursorKind kind, const char *name) {
    for (size_t i = 0; i < declarations.count; i++)
        if (kind_of(declarations.items[i]) == kind && is_named(declarations.items[i], name))
            return declarations.items[i];
    return clang_getNullCursor();
}

bool constant_of(CXCursor variable, int *value) {
    bool is_integer = range_of(type_of(variable)).is_integer && clang_isConstQualifiedType(type_of(variable));
    CXEvalResult result = is_integer ? clang_Cursor_Evaluate(variable) : NULL;
    if (!result)
        return false;
    *value = clang_EvalResult_getAsInt(result);
    clang_EvalResult_dispose(result);
    return true;
}

static enum CXChildVisitResult stop_at_annotation(CXCursor child, CXCursor parent, CXClientData annotation) {
    (void)parent;
    bool is_it = kind_of(child) == CXCursor_AnnotateAttr && is_named(child, annotation);
    return is_it ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool has_annotation(CXCursor function, const char *annotation) {
    return clang_visitChildren(function, stop_at_annotation, (CXClientData)annotation) != 0;
}

/* ---- The text ---- */

Span span_of(CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Span span;
    clang_getFileLocation(clang_getRangeStart(extent), &span.file, NULL, NULL, &span.start);
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &span.end);
    return span;
}

Scanner scan_span(CXCursor anywhere, Span span) {
    size_t size = 0;
    const char *text =
        span.file ? clang_getFileContents(clang_Cursor_getTranslationUnit(anywhere), span.file, &size) : NULL;
    if (!text || span.start > span.end || span.end > size)
        return scan_text((Text){.data = ""});
    return (Scanner){text + span.start, text + span.end, false};
}

const char *text_of(CXCursor cursor) {
    Scanner scanner = scan_span(cursor, span_of(cursor));
    Text text = {0};
    const char *previous_end = scanner.next;
    for (Token token; (token = next_token(&scanner)).kind != TOKEN_END; previous_end = token.end)
        append(&text, "%s%.*s", token.start > previous_end ? " " : "", (int)(token.end - token.start), token.start);
    return text.data ? text.data : "";
}

/* libclang 14 does not say which operator it is, but that is the one token before the last operand. */
Token operator_of(CXCursor operation) {
    Span last = span_of(last_child(operation));
    bool is_binary = child_count(operation) == 2;
    unsigned start = is_binary ? span_of(child_at(operation, 0)).end : span_of(operation).start;
    Scanner scanner = scan_span(operation, (Span){last.file, start, last.start});
    Token first = next_token(&scanner), second = next_token(&scanner);
    return second.kind == TOKEN_END ? first : (Token){TOKEN_END, first.start, first.start};
}

/* ---- Types ---- */

CXType type_of(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }
const char *spell_type(CXType type) { return keep_string(clang_getTypeSpelling(type)); }

bool is_kiln_type(CXType type, const char *name) {
    return type.kind == CXType_Record && is_kiln(clang_getTypeDeclaration(type), name);
}

bool is_real_type(CXType type) {
    return type.kind == CXType_Float || type.kind == CXType_Double || type.kind == CXType_LongDouble;
}

/* libclang 14 gives a class's integer template argument only as text. */
bool fixed_value(CXType type, int64_t *value) {
    if (!is_kiln_type(type, "Fixed"))
        return false;
    CXString spelling = clang_getTypeSpelling(type);
    const char *opening = strchr(clang_getCString(spelling), '<');
    *value = opening ? strtoll(opening + 1, NULL, 10) : 0;
    clang_disposeString(spelling);
    return true;
}

IntegerRange range_of(CXType type) {
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    bool is_signed = type.kind >= CXType_Char_S && type.kind <= CXType_LongLong;
    if (!is_signed && !(type.kind >= CXType_Bool && type.kind <= CXType_ULongLong))
        return (IntegerRange){0};
    int bits = type.kind == CXType_Bool ? 1 : 8 * (int)clang_Type_getSizeOf(type) - is_signed;
    if (bits >= 63)
        return (IntegerRange){true, is_signed ? -INT64_MAX : 0, INT64_MAX};
    return (IntegerRange){true, is_signed ? -(INT64_C(1) << bits) : 0, (INT64_C(1) << bits) - 1};
}

/* ---- The layout of a struct ---- */

/* An instance of a template has no children: its bases are written in the template. */
static Cursors bases_of(CXType type) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    Cursors children = children_of(exists(pattern) && child_count(declaration) == 0 ? pattern : declaration);
    Cursors bases = {0};
    for (size_t i = 0; i < children.count; i++)
        if (kind_of(children.items[i]) == CXCursor_CXXBaseSpecifier)
            PUSH(bases, children.items[i]);
    return bases;
}

bool has_bases(CXType type) { return bases_of(type).count > 0; }

static enum CXVisitorResult collect_field(CXCursor field, CXClientData members) {
    PUSH(*(Members *)members, (Member){field, (unsigned)(clang_Cursor_getOffsetOfField(field) / 8)});
    return CXVisit_Continue;
}

/* libclang before 20 does not place bases, so this follows the Itanium C++ ABI: they lie in order, an empty one takes
 * no room, and the padding at the end of one is free for the next unless it is a plain C struct. */
bool list_members(CXType type, Members *members) {
    Cursors bases = bases_of(type);
    unsigned end = 0;
    for (size_t i = 0; i < bases.count; i++) {
        CXType base = type_of(bases.items[i]);
        Members inherited = {0};
        if (base.kind != CXType_Record || clang_isVirtualBase(bases.items[i]) || !list_members(base, &inherited))
            return false;
        unsigned alignment = (unsigned)clang_Type_getAlignOf(base);
        unsigned offset = (end + alignment - 1) / alignment * alignment;
        for (size_t j = 0; j < inherited.count; j++) {
            Member member = {inherited.items[j].declaration, offset + inherited.items[j].offset};
            PUSH(*members, member);
            end = member.offset + (unsigned)clang_Type_getSizeOf(type_of(member.declaration));
        }
        if (inherited.count > 0 && clang_isPODType(base) && !has_bases(base))
            end = offset + (unsigned)clang_Type_getSizeOf(base);
    }
    clang_Type_visitFields(type, collect_field, members);
    return true;
}
