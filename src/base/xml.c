#include "base/xml.h"

#include <libxml/parser.h>
#include <libxml/relaxng.h>

typedef struct {
    const Source *source;
    Diagnostics *diagnostics;
} Reporter;

static Position line_position(const Source *source, long line) {
    size_t index = line < 1 ? 0 : MIN((size_t)line, source->line_starts.count) - 1;
    size_t start = source->line_starts.items[index];
    return (Position){source, start + strspn(source->text + start, " \t")};
}

static void report(void *context, const xmlError *error) {
    const Reporter *reporter = context;
    if (error->level >= XML_ERR_ERROR)
        diagnostics_error(reporter->diagnostics, line_position(reporter->source, error->line), "%.*s",
                          (int)strcspn(error->message, "\n"), error->message);
}

static bool validate(xmlDoc *document, const Source *schema) {
    xmlRelaxNGParserCtxt *parser = xmlRelaxNGNewMemParserCtxt(schema->text, (int)schema->length);
    xmlRelaxNG *grammar = xmlRelaxNGParse(parser);
    if (!grammar)
        fatal("%s is not a RELAX NG schema", schema->path);
    xmlRelaxNGValidCtxt *validator = xmlRelaxNGNewValidCtxt(grammar);
    bool is_valid = xmlRelaxNGValidateDoc(validator, document) == 0;
    xmlRelaxNGFreeValidCtxt(validator);
    xmlRelaxNGFree(grammar);
    xmlRelaxNGFreeParserCtxt(parser);
    return is_valid;
}

xmlDoc *xml_read(const Source *source, const Source *schema, Diagnostics *diagnostics) {
    Reporter reporter = {source, diagnostics};
    size_t errors = diagnostics->errors.count;
    // The handler's parameter became const in libxml2 2.12.
    xmlSetStructuredErrorFunc(&reporter, (xmlStructuredErrorFunc)report);
    xmlDoc *document =
        xmlReadMemory(source->text, (int)source->length, source->path, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    if (document && schema && !validate(document, schema)) {
        xmlFreeDoc(document);
        document = NULL;
    }
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (!document && diagnostics->errors.count == errors)
        diagnostics_file_error(diagnostics, source->path, "this is not valid XML");
    return document;
}

bool xml_is(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, (const xmlChar *)name);
}

const char *xml_attribute(Arena *arena, const xmlNode *node, const char *name, const char *fallback) {
    xmlChar *value = xmlGetProp(node, (const xmlChar *)name);
    if (!value)
        return fallback;
    const char *copy = arena_format(arena, "%s", (const char *)value);
    xmlFree(value);
    return copy;
}

Position xml_position(const Source *source, const xmlNode *node) {
    return line_position(source, xmlGetLineNo(node));
}
