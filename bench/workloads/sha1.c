/* The SHA-1 digest of a message that repeats one buffer. */
#include "workload.h"
#include <tomcrypt.h>

int main(void)
{
    static unsigned char buffer[16 * 1024];
    unsigned char digest[20];
    hash_state state;
    fill_random(buffer, sizeof buffer);
    sha1_init(&state);
    for (int i = 0; i < 16; i++)
        REQUIRE(sha1_process(&state, buffer, sizeof buffer) == CRYPT_OK);
    REQUIRE(sha1_done(&state, digest) == CRYPT_OK);
    report("digest", checksum(0, digest, sizeof digest));
}
