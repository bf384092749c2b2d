/* SPDX-License-Identifier: GPL-2.0 */
/* LLVM's sample profile in its text form, for clang -fprofile-sample-use. */
#ifndef BRBE_FDO_LLVM_TEXT_H
#define BRBE_FDO_LLVM_TEXT_H

#include "util/base/out.h"
#include "util/fdo/line-profile.h"

void llvm_text__write(const struct line_profile *profile, struct out *out);

#endif
