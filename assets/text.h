#ifndef THL_ASSETS_TEXT_H
#define THL_ASSETS_TEXT_H

#include <stddef.h>

// These two ignore the ASCII case of `text`, independent of the locale.

bool thl_ends_with_ignoring_case(const char *text, const char *lower_case_suffix);
bool thl_contains_ignoring_case(const char *text, const char *lower_case_substring);

/// Returns the size of the UTF-8 byte order mark at the start of `text`, or 0 if there is none.
size_t thl_get_byte_order_mark_size(const char *text);

/// Parses all of `text` as a number with '.' or ',' as its decimal mark, independent of the locale.
bool thl_parse_number(const char *text, double *value);

/// Returns at most the last 100 bytes of `path`, so that an error message also fits its cause.
const char *thl_get_path_tail(const char *path);

#endif
