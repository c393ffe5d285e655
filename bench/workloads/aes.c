/* AES-128 on one block, again and again: a kernel with almost no data but its tables. */
#include "workload.h"
#include <tomcrypt.h>

int main(void)
{
    unsigned char key[16], block[16];
    symmetric_key schedule;
    fill_random(key, sizeof key);
    fill_random(block, sizeof block);
    REQUIRE(rijndael_setup(key, sizeof key, 0, &schedule) == CRYPT_OK);
    for (int i = 0; i < 10000; i++)
        rijndael_ecb_encrypt(block, block, &schedule);
    report("block", checksum(0, block, sizeof block));
}
