/* SPDX-License-Identifier: GPL-2.0 */
/* The command line that runs a program under QEMU with the plugin. */
#ifndef BRBE_ARCH_ARM64_EMULATE_LAUNCHER_H
#define BRBE_ARCH_ARM64_EMULATE_LAUNCHER_H

#include "arch/arm64/emulate/channel.h"
#include "util/base/parse.h"

/* argv is the program's own, from its name on. The list ends with NULL. */
void launcher__command(const struct launcher *launcher, const char *program, char *const *argv,
		       struct strlist *ret);

#endif
