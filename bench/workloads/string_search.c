/* Finds every place of some phrases in a text, with the C library's strstr. */
#include "workload.h"
#include <string.h>

int main(void)
{
    static char text[16 * 1024];
    uint32_t places = 0;
    fill_text(text, sizeof text);
    for (int i = 0; i < 50; i++) {
        char phrase[24] = {0};
        size_t length = 3 + next_random() % 20;
        memcpy(phrase, text + next_random() % (sizeof text - sizeof phrase), length);
        for (const char *at = text; (at = strstr(at, phrase)); at++)
            places = places * 33 + (uint32_t)(at - text);
    }
    report("places", places);
}
