#include "assets/text.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with_ignoring_case(const char *text, const char *lower_case_prefix) {
    for (; *lower_case_prefix; text++, lower_case_prefix++) {
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *lower_case_prefix) {
            return false;
        }
    }
    return true;
}

bool thl_ends_with_ignoring_case(const char *text, const char *lower_case_suffix) {
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(lower_case_suffix);
    return length >= suffix_length &&
           starts_with_ignoring_case(text + length - suffix_length, lower_case_suffix);
}

bool thl_contains_ignoring_case(const char *text, const char *lower_case_substring) {
    while (*text && !starts_with_ignoring_case(text, lower_case_substring)) {
        text++;
    }
    return *text != 0;
}

size_t thl_get_byte_order_mark_size(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool thl_parse_number(const char *text, double *value) {
    char localized[64];
    const size_t length = strlen(text);
    if (length == 0 || length >= sizeof localized || strspn(text, "0123456789+-.,eE") != length) {
        return false;
    }
    memcpy(localized, text, length + 1);
    char *mark = strpbrk(localized, ".,");
    if (mark) {
        *mark = *localeconv()->decimal_point;
    }
    char *end = nullptr;
    *value = strtod(localized, &end);
    return end == localized + length;
}

const char *thl_get_path_tail(const char *path) {
    const size_t length = strlen(path);
    const char *tail = length > 100 ? path + length - 100 : path;
    // Skip UTF-8 continuation bytes, so that the result starts at a character boundary.
    while (((unsigned char)*tail & 0xC0) == 0x80) {
        tail++;
    }
    return tail;
}
