/* picolibc lacks these on one target or the other, and libc++ needs them. They keep a double's
 * digits. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <wchar.h>

__attribute__((weak)) long double strtold(const char *text, char **end)
{
    return strtod(text, end);
}

__attribute__((weak)) long double strtold_l(const char *text, char **end, locale_t locale)
{
    return strtod_l(text, end, locale);
}

__attribute__((weak)) long double wcstold(const wchar_t *text, wchar_t **end)
{
    return wcstod(text, end);
}
