#include "pin.h"

#include <string.h>

bool pin_is_right(const char *digits)
{
    return strcmp(digits, "1234") == 0;
}
