/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program that runs in the foreground, on our terminal and descriptors.
 *
 * While it runs, the signals that would end us go to it instead. Only one may run at a time.
 */
#ifndef BRBE_BASE_CHILD_H
#define BRBE_BASE_CHILD_H

#include <sys/types.h>

#include "util/base/err.h"

/* argv[0] is a path. */
struct brbe_err *child__start(char *const *argv, pid_t *ret);
/* Waits for up to nsec. False if it still runs. The status is as a shell gives it. */
bool child__ended(pid_t pid, u64 nsec, int *ret_status);

#endif
