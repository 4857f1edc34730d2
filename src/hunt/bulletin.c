#include "hunt/bulletin.h"

#include "base/child.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

Bulletin bulletin_create(void) {
    int file = child_create_file(NULL, 0);
    fcntl(file, F_SETFL, O_APPEND);
    return (Bulletin){file, 0};
}

void bulletin_destroy(Bulletin *bulletin) {
    close(bulletin->file);
}

// It is one write, so that those of two workers do not mix.
void bulletin_post(const Bulletin *bulletin, const json_t *finding) {
    char *text = json_dumps(finding, JSON_COMPACT);
    ssize_t written = text ? write(bulletin->file, text, strlen(text)) : 0;
    (void)written;
    free(text);
}

static size_t read_on(void *buffer, size_t size, void *context) {
    Bulletin *cursor = context;
    ssize_t count = pread(cursor->file, buffer, size, (off_t)cursor->read);
    cursor->read += (size_t)MAX(count, 0);
    return (size_t)count;
}

json_t *bulletin_next(Bulletin *bulletin) {
    Bulletin cursor = *bulletin;
    json_error_t end;
    json_t *finding = json_load_callback(read_on, &cursor, JSON_DISABLE_EOF_CHECK, &end);
    bulletin->read += finding ? (size_t)end.position : 0;
    return finding;
}
