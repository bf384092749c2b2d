#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# install.sh install BUILD, or install.sh uninstall: the work of the make targets of those names.
# The folders come from the environment; see install.mk.
set -euo pipefail
shopt -s nullglob
umask 022

root=$(realpath "$(dirname "$0")/../../..")
src=$root/tools/perf
: "${DESTDIR=}" "${prefix?}" "${bindir:?}" "${libexecdir:?}" "${datadir:?}" "${mandir:?}"
: "${docdir:?}" "${bashcompdir:?}"
programs=$libexecdir/perf-brbe data=$datadir/perf-brbe

# The first folder under the prefix that Python imports from, or else the one that it would.
find_pythondir()
{
	python3 - "$prefix" <<-'PY'
		import site, sys, sysconfig
		prefix = sys.argv[1]
		known = site.getsitepackages() + [site.getusersitepackages()]
		usual = sysconfig.get_path("purelib", "posix_prefix", {"base": prefix})
		print(next((path for path in known if path.startswith(prefix + "/lib/")), usual))
	PY
}

# perf looks for handlers in a folder of its own. One outside the prefix is not ours to write to.
find_perfexecdir()
{
	local dir

	dir=$(perf --exec-path 2>/dev/null) || return 0
	[[ $dir != "$prefix"/lib* ]] || echo "$dir"
}

# What makes bash read our completion before it completes 'perf'. Elsewhere than in /usr, a file for
# perf is found ahead of the system's. In /usr that name is taken, so the file is read at login.
completion_hook()
{
	if [ "$bashcompdir" = /usr/share/bash-completion/completions ]; then
		echo /etc/bash_completion.d/perf-brbe
	else
		echo "$bashcompdir/perf.bash"
	fi
}

# Calls "$1" KIND SOURCE DESTINATION for every file but the man pages.
each_file()
{
	local file

	# The program finds the plugin beside its real self, wherever the tree is moved.
	"$1" program "${build-}/perf-brbe" "$programs/perf-brbe"
	"$1" data "${build-}/perf-brbe-qemu.so" "$programs/perf-brbe-qemu.so"
	"$1" link "$programs/perf-brbe" "$bindir/perf-brbe"
	for file in "$src"/scripts/perf-brbe-*; do
		"$1" program "$file" "$bindir/${file##*/}"
		"$1" link "$bashcompdir/perf-brbe" "$bashcompdir/${file##*/}"
	done
	"$1" data "$src/packaging/completion.bash" "$bashcompdir/perf-brbe"
	"$1" data "$src/packaging/completion.bash" "$(completion_hook)"
	"$1" data "$src/scripts/python/perf_brbe.py" "$pythondir/perf_brbe.py"
	"$1" data "$src/scripts/python/brbe-report.py" "$data/brbe-report.py"
	if [ -n "$perfexecdir" ]; then
		"$1" link "$data/brbe-report.py" "$perfexecdir/scripts/python/brbe-report.py"
	fi
	"$1" data "$src/tests/workloads/calc.c" "$docdir/examples/calc.c"
	for file in "$root"/*.md "$src"/Documentation/*.md "$root"/kernel-patch/*.md; do
		file=${file#"$root"/}
		"$1" page "$root/$file" "$docdir/${file#tools/perf/Documentation/}"
	done
	for file in "$src"/Documentation/*.{png,svg} "$root"/kernel-patch/*/*.patch; do
		file=${file#"$root"/}
		"$1" data "$root/$file" "$docdir/${file#tools/perf/Documentation/}"
	done
}

put()
{
	local target=$DESTDIR$3

	mkdir -p "${target%/*}"
	case $1 in
	program) install -m 755 "$2" "$target" ;;
	data) install -m 644 "$2" "$target" ;;
	link) ln -sfnr "$DESTDIR$2" "$target" ;;
	page) sed -E 's#\]\((\.\./\.\./\.\./|(\.\./)?tools/perf/Documentation/)#](\2#g' "$2" >"$target" ;;
	esac
}

remove()
{
	rm -f "$DESTDIR$3"
}

# Some shells leave the tilde of prefix=~/.local as it is.
if [[ $prefix == [!/]* ]]; then
	echo "prefix must be an absolute path, not '$prefix'" >&2
	exit 1
fi
prefix=${prefix%/}
pythondir=${pythondir:-$(find_pythondir)}
perfexecdir=${perfexecdir:-$(find_perfexecdir)}

if [ "$1" = install ]; then
	build=$2
	if ! mkdir -p "$DESTDIR$bindir" 2>/dev/null || [ ! -w "$DESTDIR$bindir" ]; then
		echo "$DESTDIR$bindir is not writable. Use sudo, or: make install prefix=\$HOME/.local" >&2
		exit 1
	fi
	each_file put
	"$src/packaging/man.sh" "$build" "$DESTDIR$mandir"
	echo "Installed $DESTDIR$bindir/perf-brbe"
else
	each_file remove
	rm -f "$DESTDIR$mandir"/man[17]/perf-brbe{.1,-*.[17]} "$DESTDIR$pythondir"/__pycache__/perf_brbe.*
	for dir in "$DESTDIR$programs" "$DESTDIR$data" "$DESTDIR$docdir"; do
		[[ ! -d $dir || $dir != *perf-brbe* ]] || find "$dir" -type d -empty -delete
	done
fi
