/* Decodes the JPEG file on standard input. */
#include "workload.h"

#include <jpeglib.h>

int main(void)
{
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, stdin);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);
    size_t size = (size_t)jpeg.output_width * jpeg.output_components;
    JSAMPLE *row = malloc(size);
    uint32_t sum = 0;
    REQUIRE(row);
    while (jpeg.output_scanline < jpeg.output_height) {
        jpeg_read_scanlines(&jpeg, &row, 1);
        sum = checksum(sum, row, size);
    }
    jpeg_finish_decompress(&jpeg);
    REQUIRE(errors.num_warnings == 0);
    jpeg_destroy_decompress(&jpeg);
    free(row);
    report("pixels", sum);
}
