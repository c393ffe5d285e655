/* Encodes and decodes a noisy sawtooth whose pitch wanders, with GSM 06.10. */
#include "workload.h"
#include <gsm.h>

int main(void)
{
    gsm encoder = gsm_create(), decoder = gsm_create();
    uint32_t coded = 0, decoded = 0, phase = 0;
    REQUIRE(encoder && decoder);
    for (int i = 0; i < 60; i++) {
        gsm_signal samples[160];
        gsm_frame frame;
        uint32_t pitch = 100 + next_random() % 200;
        for (int j = 0; j < 160; j++, phase += pitch)
            samples[j] = (gsm_signal)((int)(phase % 8192 + next_random() % 1024) - 4608);
        gsm_encode(encoder, samples, frame);
        REQUIRE(gsm_decode(decoder, frame, samples) == 0);
        coded = checksum(coded, frame, sizeof frame);
        decoded = checksum(decoded, samples, sizeof samples);
    }
    report("coded", coded);
    report("decoded", decoded);
}
