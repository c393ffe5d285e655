/* Writes a JPEG file of gradients, edges and noise to standard output. */
#include "workload.h"

#include <jpeglib.h>

enum { WIDTH = 256, HEIGHT = 192 };

int main(void)
{
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stdout);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        JSAMPLE pixels[WIDTH * 3], *row = pixels;
        for (int x = 0; x < WIDTH; x++) {
            int noise = (int)(next_random() % 32);
            pixels[3 * x] = (JSAMPLE)(x * 3 / 4 + noise);
            pixels[3 * x + 1] = (JSAMPLE)(y + noise);
            pixels[3 * x + 2] = (JSAMPLE)(((x * x + y * y) >> 5 & 128) + noise);
        }
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}
