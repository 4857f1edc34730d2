#include "base/template.h"

#include "base/files.h"

const char *template_fill(Arena *arena, const char *path, const Filling *fillings) {
    Text text = {.arena = arena};
    const char *rest = files_embedded_text(arena, path);
    for (const char *hole; (hole = strstr(rest, "{{")); rest = strchr(hole, '}') + 2) {
        const char *name = arena_string(arena, hole + 2, strcspn(hole + 2, "}"));
        const Filling *filling = fillings;
        while (filling->name && !text_equal(filling->name, name))
            filling++;
        if (!filling->name)
            fatal("nothing fills {{%s}} in %s", name, path);
        text_append_span(&text, rest, (size_t)(hole - rest));
        text_append(&text, filling->text);
    }
    text_append(&text, rest);
    return text_string(&text);
}
