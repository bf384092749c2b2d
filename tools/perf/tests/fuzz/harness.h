/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the libFuzzer targets share.
 *
 * A target writes its input to the current folder and runs a real command on it, so it reaches
 * whatever a user's file can. fuzz.bats fills that folder with the other files that it needs.
 */
#ifndef BRBE_TESTS_FUZZ_HARNESS_H
#define BRBE_TESTS_FUZZ_HARNESS_H

#include "cmd/cmd.h"

struct fuzz_command {
	const struct cmd *cmd;
	const char *args; /* with spaces between them */
};

/* The views of the recording in the file "input". The list ends with a NULL cmd. */
extern const struct fuzz_command fuzz_views[];

void fuzz__write(const char *path, const void *data, size_t size);
/*
 * Runs one command of the list, or all if FUZZ_EVERY_COMMAND is set. The input's bytes choose it,
 * so that a finding repeats.
 */
void fuzz__run(const struct fuzz_command *commands, const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t max_size);

#endif
