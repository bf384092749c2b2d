#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# series.sh VERB TREE BUILD: keeps BUILD/src/TREE and the patches beside this file in step.
#   apply    fetches Debian's source if it is missing, and makes each patch a commit
#   refresh  renews the carried files, then writes the tree's commits back as patches
#   check    fails if a carried file is out of date, or if checkpatch objects
# TREE is linux, mainline or qemu. A kernel's commits under tools/ are its perf series.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
verb=$1 name=$2 sources=$(realpath -m "$3/src")
tree=$sources/$name

# Git follows only the folders that the series work in: a whole kernel would take minutes.
followed=(LICENSES arch/arm64 drivers/perf include/linux kernel/events kernel/panic.c tools/perf
	Documentation/arch/arm64 Documentation/admin-guide)
case $name in
linux)
	series=(linux perf) package=linux-source-6.12 release=
	;;
mainline)
	series=(mainline mainline-perf) package=linux-source-7.3 release=trixie
	;;
qemu)
	series=(qemu) package=qemu release=trixie
	followed=(target/arm hw/arm docs/system)
	;;
*)
	echo "series.sh: the trees are linux, mainline and qemu, not '$name'" >&2
	exit 2
	;;
esac

die()
{
	echo "series.sh: $*" >&2
	exit 1
}

in_tree()
{
	git -C "$tree" "$@"
}

unpack_source()
{
	local scripts=$here/../tools/perf/scripts

	if [ "$name" = qemu ]; then
		BRBE_DEBIAN_RELEASE=$release "$scripts/debian-source.sh" "$package" "$1/tree"
	else
		BRBE_DEBIAN_RELEASE=$release "$scripts/debian-arm64.sh" "$1/package" "$package"
		mkdir "$1/tree"
		xz -dcT0 "$1/package/usr/src/$package.tar.xz" | tar -x --strip-components 1 -C "$1/tree"
	fi
}

fetch()
{
	local work=$tree.partial

	echo "Fetching Debian's source of $name"
	rm -rf "$work"
	mkdir -p "$work"
	unpack_source "$work"
	(
		cd "$work/tree"
		git init -q -b main
		git config user.name >/dev/null || git config user.name "$(id -un)"
		git config user.email >/dev/null || git config user.email "$(id -un)@localhost"
		git config status.showUntrackedFiles no
		git config gc.auto 0
		git add -f "${followed[@]}"
		git commit -qm "Debian's source"
		git tag base
		git tag applied
	)
	mv "$work/tree" "$tree"
	rm -rf "$work"
}

patches_of()
{
	local one

	for one; do
		find "$here/$one" -name '[0-9]*.patch' | sort
	done
}

digest()
{
	patches_of "${series[@]}" | xargs -rd '\n' cat | sha256sum
}

mark_applied()
{
	in_tree tag -f applied >/dev/null
	digest >"$tree/.git/series-digest"
}

apply()
{
	local scratch=$tree.scratch

	[ -d "$tree" ] || fetch
	! digest | cmp -s - "$tree/.git/series-digest" || return 0
	in_tree diff --quiet applied ||
		die "the patches have changed, and so has $tree: save your work there, then remove it"
	# Applied on the side, so that only the files that end up different get rebuilt.
	rm -rf "$scratch"
	in_tree worktree add -qf --detach "$scratch" base
	patches_of "${series[@]}" | xargs -rd '\n' git -C "$scratch" am -q ||
		die "a patch does not apply: 'git am' has stopped in $scratch"
	in_tree reset -q --hard "$(git -C "$scratch" rev-parse HEAD)"
	in_tree worktree remove "$scratch"
	mark_applied
}

# Folds each renewed file into the commit that added it.
renew_carried()
{
	local file

	"$here/carry.py" "$name" "$tree"
	! in_tree diff --quiet || return 0
	in_tree diff --name-only | while read -r file; do
		in_tree commit -q --fixup "$(in_tree log --format=%H --diff-filter=A -- "$file")" "$file"
	done
	GIT_SEQUENCE_EDITOR=: in_tree rebase -qi --autosquash base
}

refresh()
{
	local one paths

	[ -d "$tree" ] || die "there is no $tree: apply the series first"
	digest | cmp -s - "$tree/.git/series-digest" ||
		die "the patches have changed since they were applied to $tree, and would be lost"
	in_tree diff --quiet HEAD || die "$tree has changes that are not committed"
	renew_carried
	for one in "${series[@]}"; do
		paths=(. ':!tools')
		[[ $one != *perf ]] || paths=(tools)
		patches_of "$one" | xargs -rd '\n' rm
		in_tree format-patch -q --zero-commit --no-signature --no-numbered --abbrev=12 \
			-o "$here/$one" base -- "${paths[@]}"
	done
	mark_applied
}

check()
{
	local options=(--no-signoff --quiet) patch labels

	apply
	"$here/carry.py" --check "$name" "$tree"
	# Signing off, and a MAINTAINERS entry, are for the person who sends a patch upstream.
	# The split string is perf script's list of fields.
	[ "$name" = qemu ] || options+=(--ignore "FILE_PATH_CHANGES,SPLIT_STRING")
	# checkpatch's licence check needs Debian's Python modules.
	PATH=/usr/bin:$PATH
	cd "$tree"
	patches_of "${series[@]}" | while read -r patch; do
		# checkpatch takes the label in an assembler macro, .Lskip\@:, for badly spaced C.
		labels=()
		! grep -q '^+\.L.*\\@:$' "$patch" || labels=(--ignore SPACING)
		scripts/checkpatch.pl "${options[@]}" "${labels[@]}" "$patch" ||
			die "checkpatch objects to $patch"
	done
}

case $verb in
apply | refresh | check) "$verb" ;;
*) die "the verbs are apply, refresh and check, not '$verb'" ;;
esac
