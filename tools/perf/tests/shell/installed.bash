# SPDX-License-Identifier: GPL-2.0
# What the tests of an installed perf-brbe share.

# make_in TREE ARG...: without the flags of a make that runs the tests.
make_in()
{
	env -u MAKEFLAGS -u MAKELEVEL -u O -u SANITIZE make -s -C "$@"
}

# use_prefix DIR: from here on, perf-brbe is the one that is installed there.
use_prefix()
{
	export PATH=$1/bin:$PATH
	same "$(realpath "$(command -v perf-brbe)")" "$(realpath "$1")/libexec/perf-brbe/perf-brbe"
}

# Records a program whose counts are known, and makes a report, a graph and a profile of it.
main_job()
{
	build counted
	emulate 7 --exact -- ./counted
	same "$(calls_to direct)" 1000
	perf brbe graph -o hot.svg
	contains "$(cat hot.svg)" ">indirect<"
	build calc
	perf brbe record --emulate -o calc.data -- ./calc
	perf brbe profile -i calc.data --binary calc -o calc.prof
	contains "$(llvm-profdata show --sample calc.prof)" "Function: compile_atom"
}
