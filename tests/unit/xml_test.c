// An XML file is all that is read: it cannot pull in another, or grow without bound.
#include "fixture.h"

#include "base/child.h"
#include "base/xml.h"

#include <unistd.h>

// The text of the root, or NULL if the file is refused.
static const char *content_of(Arena *arena, const char *text) {
    Diagnostics diagnostics = {.arena = arena};
    xmlDoc *document = xml_read(source_create(arena, "test.xml", text, strlen(text)), NULL, &diagnostics);
    if (!document) {
        assert_int_not_equal(diagnostics.errors.count, 0);
        return NULL;
    }
    xmlChar *content = xmlNodeGetContent(xmlDocGetRootElement(document));
    const char *copy = arena_format(arena, "%s", (const char *)content);
    xmlFree(content);
    xmlFreeDoc(document);
    return copy;
}

static void assert_not_included(Arena *arena, const char *before, const char *other_file, const char *after) {
    int file = child_create_file(other_file, strlen(other_file));
    const char *content = content_of(arena, arena_format(arena, "%s'/dev/fd/%d'%s", before, file, after));
    close(file);
    assert_null(content ? strstr(content, "outside") : NULL);
}

static void other_files_are_not_read(void **state) {
    assert_string_equal(content_of(*state, "<!DOCTYPE a [<!ENTITY e 'inside'>]><a>&e;</a>"), "inside");
    assert_not_included(*state, "<!DOCTYPE a [<!ENTITY e SYSTEM ", "outside", ">]><a>&e;</a>");
    assert_not_included(*state, "<!DOCTYPE a SYSTEM ", "<!ENTITY e 'outside'>", "><a>&e;</a>");
    assert_not_included(*state, "<!DOCTYPE a [<!ENTITY % p SYSTEM ", "<!ENTITY e 'outside'>", "> %p;]><a>&e;</a>");
}

static void entities_that_multiply_are_refused(void **state) {
    Text text = {.arena = *state};
    text_append(&text, "<!DOCTYPE a [<!ENTITY e0 'text'>");
    for (int i = 0; i < 15; i++)
        text_format(&text, "<!ENTITY e%d '&e%d;&e%d;&e%d;&e%d;'>", i + 1, i, i, i, i);
    text_append(&text, "]><a>&e15;</a>");
    assert_null(content_of(*state, text_string(&text)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(other_files_are_not_read),
        TEST(entities_that_multiply_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
