/* SPDX-License-Identifier: GPL-2.0 */
/* File names. Results that are not const are the caller's to free. */
#ifndef BRBE_BASE_PATH_H
#define BRBE_BASE_PATH_H

#include <dirent.h>
#include <stdio.h>

#include "util/base/types.h"

const char *path__base(const char *path);
char *path__dir(const char *path);
bool path__is_file(const char *path);
/* Whether the path is one that a distribution fills, as opposed to the user. */
bool path__is_system(const char *path);
bool path__same_file(const char *a, const char *b);
/* Finds a program as a shell would. NULL if there is none. */
char *path__find_program(const char *name);

/* For __cleanup(). */
void closep(const int *fd);
void fclosep(FILE **file);
void closedirp(DIR **dir);

#endif
