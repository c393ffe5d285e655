/* In place of what libmpeg2's configure would write: portable C only. */
#define ATTRIBUTE_ALIGNED_MAX 16
#define HAVE_BUILTIN_EXPECT
