// Reading XML through libxml2, with no network and no external entities, and with errors as diagnostics.
#pragma once

#include "base/diagnostics.h"

#include <libxml/tree.h>

// Parses the source and, unless `schema` is NULL, validates it against that RELAX NG schema. Returns NULL after
// reporting an error. The caller frees the document with xmlFreeDoc.
xmlDoc *xml_read(const Source *source, const Source *schema, Diagnostics *diagnostics);

bool xml_is(const xmlNode *node, const char *name);
// The attribute's value, or `fallback` if it is absent.
const char *xml_attribute(Arena *arena, const xmlNode *node, const char *name, const char *fallback);
Position xml_position(const Source *source, const xmlNode *node);
