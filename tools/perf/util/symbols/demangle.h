/* SPDX-License-Identifier: GPL-2.0 */
/* Names of C++ and Rust functions, as perf shows them: no parameters, no Rust hash. */
#ifndef BRBE_SYMBOLS_DEMANGLE_H
#define BRBE_SYMBOLS_DEMANGLE_H

#include "util/base/alloc.h"

/* NULL if the name is not mangled, or would be longer than 1 MiB. The caller frees it. */
char *name__demangle(const char *raw);

#endif
