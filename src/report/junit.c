// JUnit's XML: a suite for each file, and a case for each result and each error.
#include "base/map.h"
#include "report/console.h"
#include "report/fields.h"
#include "report/formats.h"
#include "report/standing.h"
#include "report/terminal.h"

#include <libxml/tree.h>

typedef enum {
    CASE_PASSED,
    CASE_FAILURE,
    CASE_ERROR,
    CASE_SKIPPED,
    CASE_KINDS,
} CaseKind;

typedef struct {
    xmlNode *node;
    size_t counts[CASE_KINDS];
    double seconds;
} Suite;

typedef struct {
    Arena *arena;
    Suite whole;
    VECTOR(Suite *) suites;
    Map by_file;
} Writer;

static void set_attribute(const Writer *writer, xmlNode *node, const char *name, const char *value) {
    xmlNewProp(node, BAD_CAST name, BAD_CAST terminal_defuse(writer->arena, value));
}

static xmlNode *add_element(xmlNode *parent, const char *name, const char *text) {
    return xmlNewTextChild(parent, NULL, BAD_CAST name, *text ? BAD_CAST text : NULL);
}

static Suite *suite_of(Writer *writer, const char *file) {
    Suite *suite = map_get_string(&writer->by_file, file);
    if (!suite) {
        suite = ARENA_NEW(writer->arena, Suite);
        suite->node = add_element(writer->whole.node, "testsuite", "");
        set_attribute(writer, suite->node, "name", file);
        map_put_string(writer->arena, &writer->by_file, file, suite);
        VECTOR_PUSH(writer->arena, &writer->suites, suite);
    }
    return suite;
}

// `located` is a result or an error, or NULL for the run itself.
static xmlNode *add_case(Writer *writer, const json_t *located, const char *name, CaseKind kind) {
    const char *file = located ? string_at(located, "file") : "isel-verify";
    double seconds = json_number_value(json_object_get(located, "seconds"));
    Suite *const suites[] = {suite_of(writer, file), &writer->whole};
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        suites[i]->counts[kind]++;
        suites[i]->seconds += seconds;
    }
    xmlNode *node = add_element(suites[0]->node, "testcase", "");
    set_attribute(writer, node, "name", name);
    set_attribute(writer, node, "classname", file);
    if (number_at(located, "line")) {
        set_attribute(writer, node, "file", file);
        set_attribute(writer, node, "line", arena_format(writer->arena, "%d", number_at(located, "line")));
    }
    set_attribute(writer, node, "time", arena_format(writer->arena, "%.3f", seconds));
    return node;
}

static void add_result(Writer *writer, const json_t *result) {
    Arena *arena = writer->arena;
    Standing standing = standing_of(result);
    CaseKind kind = standing == STANDING_GOOD ? CASE_PASSED : standing == STANDING_FAILED ? CASE_FAILURE : CASE_SKIPPED;
    xmlNode *node = add_case(writer, result, string_at(result, "name"), kind);
    if (kind == CASE_PASSED)
        return;
    const char *headline = console_headline(arena, result);
    const char *text = arena_format(arena, "%s: %s\n%s", console_place(arena, result), headline,
                                    console_details(arena, result, false));
    node = add_element(node, kind == CASE_FAILURE ? "failure" : "skipped", text);
    set_attribute(writer, node, "message", headline);
    if (kind == CASE_FAILURE)
        set_attribute(writer, node, "type", string_at(result, "verdict"));
}

static void add_error(Writer *writer, const json_t *error, const char *name, const char *type, const char *message) {
    xmlNode *node = add_case(writer, error, name, CASE_ERROR);
    node = add_element(node, "error", terminal_defuse(writer->arena, message));
    set_attribute(writer, node, "message", message);
    set_attribute(writer, node, "type", type);
}

static void set_totals(const Writer *writer, const Suite *suite) {
    static const char *const NAMES[CASE_KINDS] = {"tests", "failures", "errors", "skipped"};
    size_t all = 0;
    for (CaseKind kind = 0; kind < CASE_KINDS; kind++)
        all += suite->counts[kind];
    for (CaseKind kind = 0; kind < CASE_KINDS; kind++)
        set_attribute(writer, suite->node, NAMES[kind],
                      arena_format(writer->arena, "%zu", kind == CASE_PASSED ? all : suite->counts[kind]));
    set_attribute(writer, suite->node, "time", arena_format(writer->arena, "%.3f", suite->seconds));
}

const char *format_junit(Arena *arena, const json_t *document) {
    xmlDoc *xml = xmlNewDoc(BAD_CAST "1.0");
    Writer writer = {.arena = arena, .whole.node = xmlNewDocNode(xml, NULL, BAD_CAST "testsuites", NULL)};
    xmlDocSetRootElement(xml, writer.whole.node);
    set_attribute(&writer, writer.whole.node, "name", "isel-verify");
    if (is_true_at(document, "partial"))
        add_error(&writer, NULL, "the run finishes", "partial", PARTIAL_NOTICE);
    JSON_EACH (error, json_object_get(document, "errors"))
        add_error(&writer, error, console_place(arena, error), "bad-input", string_at(error, "message"));
    JSON_EACH (result, json_object_get(document, "results"))
        add_result(&writer, result);
    VECTOR_EACH (suite, &writer.suites)
        set_totals(&writer, *suite);
    set_totals(&writer, &writer.whole);

    xmlChar *bytes = NULL;
    int size = 0;
    xmlDocDumpFormatMemoryEnc(xml, &bytes, &size, "UTF-8", 1);
    if (!bytes)
        fatal("out of memory");
    const char *text = arena_string(arena, (const char *)bytes, (size_t)size);
    xmlFree(bytes);
    xmlFreeDoc(xml);
    return text;
}
