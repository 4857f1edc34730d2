#include "spec/document.h"

#include "base/files.h"
#include "base/text.h"

const xmlNode *document_find(const xmlNode *node, const char *name) {
    while (node && !xml_is(node, name))
        node = node->next;
    return node;
}

const char *document_text(Arena *arena, const xmlNode *node) {
    xmlChar *content = node ? xmlNodeGetContent(node) : NULL;
    const char *copy = content ? arena_string(arena, (const char *)content, strlen((const char *)content)) : "";
    xmlFree(content);
    return copy;
}

xmlDoc *document_read_notes(Arena *arena, const char *name, Diagnostics *diagnostics) {
    return xml_read(files_embedded(arena, arena_format(arena, "specs/vendors/%s.xml", name)).items[0],
                    files_embedded(arena, arena_format(arena, "specs/vendors/%s.rng", name)).items[0], diagnostics);
}
