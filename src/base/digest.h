// A cryptographic hash (BLAKE2b), for keys whose collision would be a false proof.
#pragma once

#include <sodium/crypto_generichash.h>

// Start one with digest_begin. A copy goes on from where the original was. It is too strictly aligned for an arena.
typedef struct {
    crypto_generichash_state state;
} Digest;

typedef struct {
    char text[2 * crypto_generichash_BYTES + 1]; // In hexadecimal.
} Fingerprint;

void digest_begin(Digest *digest);
// Each piece is hashed with its size, so that no two lists of pieces read alike.
void digest_add(Digest *digest, const void *data, size_t size);
void digest_add_string(Digest *digest, const char *string);
void digest_add_number(Digest *digest, uint64_t number);
// Of all that was added so far. More may be added afterwards.
Fingerprint digest_fingerprint(const Digest *digest);
