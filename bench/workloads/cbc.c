/* Encrypts a buffer with CIPHER in CBC mode, and decrypts it again. */
#include "workload.h"
#include <tomcrypt.h>

static unsigned char plain[64 * 1024], encrypted[sizeof plain], decrypted[sizeof plain];

int main(void)
{
    static symmetric_CBC cbc;
    unsigned char key[32], iv[16];
    fill_random(key, sizeof key);
    fill_random(iv, sizeof iv);
    fill_random(plain, sizeof plain);
    REQUIRE(cbc_start(register_cipher(&CIPHER), iv, key, sizeof key, 0, &cbc) == CRYPT_OK);
    REQUIRE(cbc_encrypt(plain, encrypted, sizeof plain, &cbc) == CRYPT_OK);
    REQUIRE(cbc_setiv(iv, CIPHER.block_length, &cbc) == CRYPT_OK);
    REQUIRE(cbc_decrypt(encrypted, decrypted, sizeof plain, &cbc) == CRYPT_OK);
    REQUIRE(memcmp(plain, decrypted, sizeof plain) == 0);
    report("encrypted", checksum(0, encrypted, sizeof encrypted));
}
