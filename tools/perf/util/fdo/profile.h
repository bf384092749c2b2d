/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the profile of one binary, or says why there can be none. */
#ifndef BRBE_FDO_PROFILE_H
#define BRBE_FDO_PROFILE_H

#include "util/fdo/line-profile.h"
#include "util/flow/shares.h"

struct profile {
	struct coverage coverage;
	struct line_profile lines;
};

/* Whether an object has enough of the records to be worth a profile. */
bool profile__is_hot(const struct shares *shares, const struct share *share);
struct brbe_err *profile__no_hot_binary(void);
/* An error if so few sampled records give counts that are mostly noise. */
struct brbe_err *profile__need_records(const char *path, u64 nr_records, bool exact);
/* The recorded object that --binary names. */
struct brbe_err *profile__find_given(struct session *session, const struct shares *shares,
				     struct binary **ret);
/* The error that profile__init() would give for want of the right kind of file. */
struct brbe_err *profile__check_binary(struct binary *binary);
/* Never makes an empty profile. Call profile__exit() whatever the result. */
struct brbe_err *profile__init(struct profile *profile, const struct edges *edges,
			       struct session *session, struct binary *binary);
void profile__exit(struct profile *profile);

#endif
