/*
 * Writes an MPEG-2 video stream of intra and predicted frames, for the decoder's input. It runs on
 * the host only. Coefficients and motion vectors are random, and no picture stands behind them.
 * Coefficients are escape-coded, which needs no table.
 */
#include "workload.h"

enum { WIDTH = 176, HEIGHT = 144, FRAMES = 8, GROUP = 4 };
enum { COLUMNS = WIDTH / 16, ROWS = HEIGHT / 16 };
enum { INTRA = 1, PREDICTED = 2 };

static unsigned pending, pending_bits;

static void put(unsigned value, int bits)
{
    while (bits--) {
        pending = pending << 1 | (value >> bits & 1);
        if (++pending_bits % 8 == 0)
            putchar((int)(pending & 255));
    }
}

static void start_code(unsigned code)
{
    put(0, (int)(-pending_bits % 8));
    put(0x100 | code, 32);
}

static int between(int low, int high)
{
    return low + (int)(next_random() % (unsigned)(high - low + 1));
}

static void sequence_header(void)
{
    start_code(0xb3);
    put(WIDTH, 12);
    put(HEIGHT, 12);
    put(0x13, 8);  /* square pixels, 25 frames a second */
    put(2500, 18); /* bit rate */
    put(1, 1);     /* marker */
    put(112, 10);  /* buffer size */
    put(0, 3);     /* the default matrices */
    start_code(0xb5);
    put(0x148, 12); /* sequence extension: main profile and level */
    put(5, 3);      /* progressive, 4:2:0 */
    put(1, 17);     /* no larger sizes or rates, and a marker */
    put(0, 16);
}

static void picture_header(unsigned frame, unsigned type)
{
    start_code(0x00);
    put(frame, 10);
    put(type, 3);
    put(0xffff, 16); /* no buffer delay */
    if (type == PREDICTED)
        put(7, 4); /* MPEG-1's vector range, unused */
    put(0, 1);
    start_code(0xb5);
    put(type == PREDICTED ? 0x811ff : 0x8ffff, 20); /* coding extension: vector ranges */
    put(3, 4);                                      /* 8-bit DC, a frame picture */
    put(0x106, 10);                                 /* frame prediction only, progressive */
}

static void coefficients(void)
{
    for (int count = between(1, 8); count > 0; count--) {
        int level = between(1, 4);
        put(1, 6); /* escape */
        put((unsigned)between(0, 3), 6);
        put((unsigned)(between(0, 1) ? level : -level), 12);
    }
    put(2, 2); /* end of block */
}

static void intra_macroblock(void)
{
    put(1, 1);
    for (int block = 0; block < 6; block++) {
        put(block < 4 ? 1 : 2, 2); /* the DC difference has two bits */
        put((unsigned)between(0, 3), 2);
        coefficients();
    }
}

static void motion_code(int difference)
{
    put(1, abs(difference) + 1);
    if (difference)
        put(difference < 0, 1);
}

static void predicted_macroblock(int at_edge, int vector[2])
{
    int coded = between(0, 2);
    put(1, coded ? 1 : 3);
    for (int axis = 0; axis < 2; axis++) {
        int next = at_edge ? 0 : between(-1, 2); /* in half pixels */
        motion_code(next - vector[axis]);
        vector[axis] = next;
    }
    if (coded) {
        put(7, 3); /* the four luminance blocks */
        for (int block = 0; block < 4; block++)
            coefficients();
    }
}

static void slice(int row, unsigned type)
{
    int vector[2] = {0, 0};
    start_code((unsigned)row + 1);
    put(4, 5); /* quantiser */
    put(0, 1);
    for (int column = 0; column < COLUMNS; column++) {
        put(1, 1); /* no macroblock is skipped */
        if (type == INTRA)
            intra_macroblock();
        else
            predicted_macroblock(row % (ROWS - 1) == 0 || column % (COLUMNS - 1) == 0, vector);
    }
}

int main(void)
{
    sequence_header();
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        unsigned type = frame % GROUP ? PREDICTED : INTRA;
        picture_header(frame, type);
        for (int row = 0; row < ROWS; row++)
            slice(row, type);
    }
    start_code(0xb7);
}
