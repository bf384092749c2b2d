/* SPDX-License-Identifier: GPL-2.0 */
/* Values from the command line and from text files. */
#ifndef BRBE_BASE_PARSE_H
#define BRBE_BASE_PARSE_H

#include "util/base/vec.h"

struct strlist {
	VEC(char *) all; /* owned */
};

bool str__starts_with(const char *s, const char *prefix);
bool str__ends_with(const char *s, const char *suffix);

/* Decimal, or hexadecimal after "0x". False for signs, overflow and trailing text. */
bool parse__u64(const char *text, u64 *ret);
/* Seconds with up to nine decimals, as nanoseconds. */
bool parse__seconds(const char *text, u64 *ret);

/* Adds the items of "a,b". A comma inside <> or () belongs to a C++ name, and does not split. */
void strlist__split(struct strlist *list, const char *text);
/* False for NULL. */
bool strlist__has(const struct strlist *list, const char *s);
void strlist__exit(struct strlist *list);

#endif
