/* libclang tells what each statement declares. What it needs is told by its words, since that holds for every variant.
 * Macros, pragmas and the user's headers could need what no word shows, so a template with those has no opening. */
#include "opening.h"

#include <string.h>

#include "catalog.h"
#include "hash_table.h"

typedef struct {
    Scanner text; /* from the end of the one before */
    Strings names;
    bool is_kept;
    bool is_fixed; /* it may matter although nothing names it */
} Statement;
typedef LIST(Statement) Statements;

/* ---- Cutting ---- */

static bool is_function(CXCursor cursor) {
    return kind_of(cursor) == CXCursor_FunctionDecl || kind_of(cursor) == CXCursor_FunctionTemplate;
}

/* Not so an enum, an operator or a `using namespace`. */
static bool is_reached_by_name(CXCursor cursor) {
    enum CXCursorKind kind = kind_of(cursor);
    bool is_plain = is_function(cursor) || kind == CXCursor_VarDecl || kind == CXCursor_StructDecl ||
                    kind == CXCursor_ClassTemplate || kind == CXCursor_TypeAliasDecl ||
                    kind == CXCursor_TypeAliasTemplateDecl;
    return is_plain && name_of(cursor)[0] && !starts_with(name_of(cursor), "operator");
}

/* From `start` to the first ";", or for a function the first "}", that is outside all brackets. */
static Statement cut_statement(Scanner *scanner, const char *start, bool ends_with_brace) {
    Statement statement = {.text = *scanner};
    int depth = 0;
    for (Token token; (token = next_token(scanner)).kind != TOKEN_END;) {
        bool is_gap = token.start < start;
        statement.is_fixed |= is_gap && token.kind == TOKEN_SYMBOL && !token_is(token, ";");
        if (is_gap)
            continue;
        depth += token_is(token, "{") + token_is(token, "(") - token_is(token, "}") - token_is(token, ")");
        if (depth == 0 && (token_is(token, ";") || (ends_with_brace && token_is(token, "}"))))
            break;
    }
    statement.text.end = scanner->next;
    return statement;
}

static void add_declarations(Cursors *all, Cursors declarations, size_t offset) {
    for (size_t i = 0; i < declarations.count; i++)
        if (kind_of(declarations.items[i]) == CXCursor_Namespace)
            add_declarations(all, children_of(declarations.items[i]), offset);
        else if (span_of(declarations.items[i]).start >= offset)
            PUSH(*all, declarations.items[i]);
}

/* Up to the last assertion. `int a, b;` is one statement with two names. */
static Statements cut_text(const Template *template, Cursors declarations, size_t offset) {
    Text text = template->source->bound.content;
    Scanner scanner = scan_text(text);
    Statements statements = {0};
    size_t wanted = 0;
    for (size_t i = 0; i < declarations.count && !has_word(template->knobs, name_of(declarations.items[i])); i++) {
        CXCursor cursor = declarations.items[i];
        size_t start = span_of(cursor).start - offset;
        if (start >= text.length)
            return (Statements){0};
        if (statements.count == 0 || text.data + start >= scanner.next)
            PUSH(statements, cut_statement(&scanner, text.data + start, is_function(cursor)));
        Statement *statement = &statements.items[statements.count - 1];
        PUSH(statement->names, name_of(cursor));
        statement->is_fixed |= !is_reached_by_name(cursor);
        wanted = kind_of(cursor) == CXCursor_StaticAssert ? statements.count : wanted;
    }
    return (Statements){statements.items, wanted};
}

/* ---- Choosing ---- */

static bool is_needed(const Statement *statement, HashTable *words) {
    bool is_named = false;
    for (size_t i = 0; i < statement->names.count; i++)
        is_named |= *named_slot(words, statement->names.items[i]) != NULL;
    return is_named || statement->is_fixed;
}

/* A word after a dot is a member's. */
static void keep_needed(Statements statements) {
    HashTable words = {0};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = statements.count; i-- > 0;) {
            Statement *statement = &statements.items[i];
            if (statement->is_kept || !is_needed(statement, &words))
                continue;
            statement->is_kept = has_grown = true;
            Scanner scanner = statement->text;
            for (Token before = {.start = "", .end = ""}, token; (token = next_token(&scanner)).kind != TOKEN_END;
                 before = token)
                if (token.kind == TOKEN_WORD && !token_is(before, "."))
                    *named_slot(&words, token_text(token)) = statement;
        }
    }
}

static bool is_harmless(Token directive) {
    Scanner words = scan_directive(directive);
    Token name = next_token(&words), operand = next_token(&words);
    return token_is(name, "line") ||
           (token_is(name, "pragma") && (token_is(operand, "unroll") || token_is(operand, "push_macro")));
}

static bool reads_users_header(const Source *source) {
    for (size_t i = 0; i < source->readable_includes.count; i++)
        if (!is_kiln_header(source->readable_includes.items[i]))
            return true;
    return false;
}

Text opening_of(const Template *template, Cursors of_variant, size_t offset) {
    Cursors declarations = {0};
    add_declarations(&declarations, of_variant, offset);
    Statements statements = cut_text(template, declarations, offset);
    if (statements.count == 0 || reads_users_header(&template->source->source))
        return (Text){0};
    int open_braces = 0;
    Scanner whole = {statements.items[0].text.next, statements.items[statements.count - 1].text.end, false};
    for (Token token; (token = next_token(&whole)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_DIRECTIVE && !is_harmless(token))
            return (Text){0};
        open_braces += token_is(token, "{") - token_is(token, "}");
    }

    keep_needed(statements);
    Text opening = {0};
    for (const Statement *kept = statements.items; kept != statements.items + statements.count; kept++)
        if (kept->is_kept)
            append_bytes(&opening, kept->text.next, (size_t)(kept->text.end - kept->text.next));
    while (open_braces-- > 0)
        append(&opening, "}");
    append(&opening, "\n");
    return opening;
}
