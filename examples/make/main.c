/* Prints the CRC-32 of each file that it is given. */
#include "crc32.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (file == NULL) {
            perror(argv[i]);
            return 1;
        }
        unsigned char buffer[512];
        uint32_t crc = 0;
        while (!feof(file) && !ferror(file)) {
            crc = crc32_update(crc, buffer, fread(buffer, 1, sizeof buffer, file));
        }
        fclose(file);
        printf("%08" PRIx32 "  %s\n", crc, argv[i]);
    }
    return 0;
}
