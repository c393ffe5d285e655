/* Builds a JSON document, prints it, parses it and compares the two. */
#include "workload.h"
#include <cJSON.h>
#include <string.h>

static cJSON *make_record(const char *text)
{
    char name[24] = {0};
    memcpy(name, text + next_random() % 2000, sizeof name - 1);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", name);
    cJSON_AddBoolToObject(record, "active", next_random() % 2);
    cJSON *readings = cJSON_AddArrayToObject(record, "readings");
    for (uint32_t count = next_random() % 6; count > 0; count--)
        cJSON_AddItemToArray(readings, cJSON_CreateNumber(next_random() % 100000));
    return record;
}

int main(void)
{
    static char text[2048];
    fill_text(text, sizeof text);
    cJSON *document = cJSON_CreateArray();
    for (int i = 0; i < 400; i++)
        cJSON_AddItemToArray(document, make_record(text));
    char *printed = cJSON_Print(document);
    REQUIRE(printed);
    cJSON *parsed = cJSON_Parse(printed);
    REQUIRE(cJSON_Compare(document, parsed, 1));
    report("printed", checksum(0, printed, strlen(printed)));
    cJSON_Delete(parsed);
    cJSON_Delete(document);
    cJSON_free(printed);
}
