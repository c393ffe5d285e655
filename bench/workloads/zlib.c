/* Deflates a text, and inflates it again. */
#include "workload.h"
#include <string.h>
#include <zlib.h>

int main(void)
{
    static char text[40 * 1024];
    static Bytef packed[sizeof text], unpacked[sizeof text];
    uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
    fill_text(text, sizeof text);
    REQUIRE(compress(packed, &packed_size, (const Bytef *)text, sizeof text) == Z_OK);
    REQUIRE(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
    REQUIRE(unpacked_size == sizeof text && memcmp(text, unpacked, sizeof text) == 0);
    report("packed", checksum(0, packed, packed_size));
}
