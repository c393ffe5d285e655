#ifndef PIN_H
#define PIN_H

#include <stdbool.h>

bool pin_is_right(const char *digits);

#endif
