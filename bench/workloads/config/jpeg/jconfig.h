/* In place of what libjpeg-turbo's CMake build would write: 8 bits, and no SIMD. */
#define JPEG_LIB_VERSION 62
#define BITS_IN_JSAMPLE 8
#define MEM_SRCDST_SUPPORTED 1
