// Walking the XML of the vendors, and of our own notes on them.
#pragma once

#include "base/xml.h"

// The first element of that name from `node` on among its siblings, or NULL.
const xmlNode *document_find(const xmlNode *node, const char *name);

#define DOCUMENT_EACH(child, parent, name)                                                                             \
    for (const xmlNode *child = document_find((parent)->children, name); child;                                        \
         child = document_find(child->next, name))

// All the text under the node, without its markup. It is "" for NULL.
const char *document_text(Arena *arena, const xmlNode *node);
// Reads and validates specs/vendors/NAME.xml. The caller frees it, unless it is NULL.
xmlDoc *document_read_notes(Arena *arena, const char *name, Diagnostics *diagnostics);
