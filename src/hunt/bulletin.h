// Lets the workers of a round tell each other what they found, so that one does not reduce what another just has.
#pragma once

#include <jansson.h>

// Each process that is forked with one reads all of it for itself.
typedef struct {
    int file;
    size_t read; // In bytes.
} Bulletin;

Bulletin bulletin_create(void);
void bulletin_destroy(Bulletin *bulletin);
// The finding may be lost, which only costs time.
void bulletin_post(const Bulletin *bulletin, const json_t *finding);
// The next finding that this process has not read, its own among them, or NULL. The caller owns it.
json_t *bulletin_next(Bulletin *bulletin);
