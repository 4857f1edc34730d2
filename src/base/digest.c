#include "base/digest.h"

#include <sodium/utils.h>
#include <string.h>

void digest_begin(Digest *digest) {
    crypto_generichash_init(&digest->state, NULL, 0, crypto_generichash_BYTES);
}

void digest_add_number(Digest *digest, uint64_t number) {
    crypto_generichash_update(&digest->state, (const unsigned char *)&number, sizeof number);
}

void digest_add(Digest *digest, const void *data, size_t size) {
    digest_add_number(digest, size);
    crypto_generichash_update(&digest->state, data, size);
}

void digest_add_string(Digest *digest, const char *string) {
    digest_add(digest, string, strlen(string));
}

Fingerprint digest_fingerprint(const Digest *digest) {
    Digest ended = *digest;
    unsigned char bytes[crypto_generichash_BYTES];
    crypto_generichash_final(&ended.state, bytes, sizeof bytes);
    Fingerprint fingerprint;
    sodium_bin2hex(fingerprint.text, sizeof fingerprint.text, bytes, sizeof bytes);
    return fingerprint;
}
