#include "hunt/settings.h"

#include "base/xml.h"
#include "report/fields.h"

#include <assert.h>
#include <stdlib.h>

static unsigned number_in(Arena *arena, const xmlNode *node, const char *name, const char *fallback) {
    return (unsigned)strtoul(xml_attribute(arena, node, name, fallback), NULL, 10);
}

static bool applies(Arena *arena, const xmlNode *node, const Compiler *compiler, const char *triple) {
    StringList patterns = text_split(arena, xml_attribute(arena, node, "triples", ""), " ");
    return patterns.count && batch_filters_select(&patterns, triple) &&
           number_in(arena, node, "since", "0") <= compiler->version;
}

static HuntChoice read_choice(Arena *arena, const xmlNode *node, const char *triple) {
    const char *architecture = node ? xml_attribute(arena, node, "architecture", NULL) : NULL;
    HuntChoice choice = {
        node ? xml_attribute(arena, node, "flags", "") : "", node ? number_in(arena, node, "weight", "1") : 1,
        .triple = architecture ? arena_format(arena, "%s%s", architecture, strchrnul(triple, '-')) : triple};
    choice.widest_lane = node ? number_in(arena, node, "widest-lane", "64") : 64;
    StringList sizes = text_split(arena, node ? xml_attribute(arena, node, "vectors", "") : "64 128", " ");
    VECTOR_EACH (size, &sizes)
        VECTOR_PUSH(arena, &choice.vectors, (unsigned)strtoul(*size, NULL, 10));
    return choice;
}

static bool is_processor(const char *flag) {
    return strstr(flag, "-mcpu");
}

static void leave_to_user(HuntChoiceList *choices, const Compiler *compiler, bool (*settles)(const char *flag)) {
    VECTOR_EACH (flag, &compiler->flags)
        VECTOR_EACH (choice, choices)
            choice->flags = settles(*flag) ? "" : choice->flags;
}

// If the user names a processor that has rows of its own, the others' vectors would be beside the point.
static void keep_users_processor(Arena *arena, HuntChoiceList *processors, const Compiler *compiler) {
    HuntChoiceList named = {0};
    VECTOR_EACH (processor, processors)
        if (text_list_contains(&compiler->flags, processor->flags))
            VECTOR_PUSH(arena, &named, *processor);
    VECTOR_EACH (flag, &compiler->flags)
        named.count = strstr(*flag, "-mattr") ? 0 : named.count;
    if (named.count)
        *processors = named;
}

Compiler settings_apply(Arena *arena, const Compiler *compiler, const char *flags) {
    Compiler applied = *compiler;
    applied.flags = text_split(arena, flags, " ");
    VECTOR_EACH (flag, &compiler->flags)
        VECTOR_PUSH(arena, &applied.flags, *flag);
    return applied;
}

// Returns why the last of those that are left out is.
static const char *keep_modelled(Arena *arena, Checker *checker, const Compiler *compiler, HuntChoiceList *processors) {
    HuntChoiceList kept = {0};
    const char *refusal = NULL;
    VECTOR_EACH (processor, processors) {
        Outline empty = {"@f", "", "void", .context = outline_empty_context(arena, processor->triple)};
        VECTOR_PUSH(arena, &empty.lines, (OutlineLine){"%entry", "label", ""});
        VECTOR_PUSH(arena, &empty.lines, (OutlineLine){NULL, "void", "ret void"});
        Compiler chosen = settings_apply(arena, compiler, processor->flags);
        json_t *result = check_one(checker, &chosen, &empty, false);
        processor->features = check_admit(arena, checker, &chosen, &empty, 1)->features;
        if (verdict_of(result) == VERDICT_PROVED)
            VECTOR_PUSH(arena, &kept, *processor);
        else
            refusal = arena_format(arena, "%s", string_at(result, "reason"));
        json_decref(result);
    }
    *processors = kept;
    return refusal;
}

bool settings_load(Arena *arena, Checker *checker, const Compiler *compiler, const char *triple,
                   HuntSettings *settings) {
    Diagnostics *diagnostics = checker->platforms->diagnostics;
    xmlDoc *document = xml_read(files_embedded(arena, "specs/hunt/settings.xml").items[0], NULL, diagnostics);
    assert(document);
    *settings = (HuntSettings){0};
    for (const xmlNode *node = xmlDocGetRootElement(document)->children; node; node = node->next) {
        HuntChoiceList *list = xml_is(node, "processor")  ? &settings->processors
                               : xml_is(node, "level")    ? &settings->levels
                               : xml_is(node, "selector") ? &settings->selectors
                                                          : NULL;
        if (list && applies(arena, node, compiler, triple))
            VECTOR_PUSH(arena, list, read_choice(arena, node, triple));
    }
    xmlFreeDoc(document);
    if (!settings->processors.count)
        VECTOR_PUSH(arena, &settings->processors, read_choice(arena, NULL, triple));
    keep_users_processor(arena, &settings->processors, compiler);
    leave_to_user(&settings->processors, compiler, is_processor);
    leave_to_user(&settings->levels, compiler, compiler_flag_is_level);
    leave_to_user(&settings->selectors, compiler, compiler_flag_is_selector);
    const char *refusal = keep_modelled(arena, checker, compiler, &settings->processors);
    if (!settings->processors.count)
        diagnostics_file_error(diagnostics, compiler->program, "not even an empty function for %s is proved: %s",
                               triple, refusal);
    return settings->processors.count > 0;
}

const HuntChoice *settings_draw(Random *random, const HuntChoiceList *choices) {
    const HuntChoice *chosen = choices->items;
    unsigned total = 0;
    VECTOR_EACH (choice, choices)
        if (random_below(random, total += choice->weight) < choice->weight)
            chosen = choice;
    return chosen;
}
