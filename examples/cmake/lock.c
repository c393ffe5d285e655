#include "pin.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    bool right = argc == 2 && pin_is_right(argv[1]);

    puts(right ? "open" : "shut");
    return right ? 0 : 1;
}
