/* SPDX-License-Identifier: GPL-2.0 */
/* Reads numbers of variable length through a cursor. */
#ifndef BRBE_SYMBOLS_LEB128_H
#define BRBE_SYMBOLS_LEB128_H

#include "util/base/cursor.h"

#endif
