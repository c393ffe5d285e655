/* Decodes the MPEG-2 video stream on standard input. */
#include "workload.h"

#include <mpeg2.h>

static void report_frame(const mpeg2_sequence_t *sequence, uint8_t *const planes[3])
{
    size_t chroma = (size_t)sequence->chroma_width * sequence->chroma_height;
    uint32_t sum = checksum(0, planes[0], (size_t)sequence->width * sequence->height);
    report("frame", checksum(checksum(sum, planes[1], chroma), planes[2], chroma));
}

int main(void)
{
    static uint8_t buffer[4096];
    mpeg2dec_t *decoder = mpeg2_init();
    REQUIRE(decoder);
    const mpeg2_info_t *info = mpeg2_info(decoder);
    for (mpeg2_state_t state = STATE_BUFFER; state != STATE_END;) {
        state = mpeg2_parse(decoder);
        REQUIRE(state != STATE_INVALID && state != STATE_INVALID_END);
        if (state == STATE_BUFFER) {
            size_t size = fread(buffer, 1, sizeof buffer, stdin);
            REQUIRE(size > 0);
            mpeg2_buffer(decoder, buffer, buffer + size);
        } else if ((state == STATE_SLICE || state == STATE_END) && info->display_fbuf) {
            report_frame(info->sequence, info->display_fbuf->buf);
        }
    }
    mpeg2_close(decoder);
}
