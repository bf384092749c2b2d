# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the debian-*.sh scripts share. They ask the machine's own mirrors through an apt with lists
# of its own, so they need no root, install nothing and change no setting.
# With BRBE_DEBIAN_RELEASE set, they take the newest packages of that release and its backports.

# enter_work DIR: goes to a temporary folder beside DIR, and sets $target and the array $apt.
enter_work()
{
	target=$(realpath -m "$1")
	mkdir -p "${target%/*}"
	work=$(mktemp -d "$target.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	mkdir -p "$work"/{parts,lists/partial,cache/archives/partial}
	cd "$work" || exit
	# shellcheck disable=SC2034 # the callers run it
	apt=(apt-get -qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache"
		-o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
	[ -z "${BRBE_DEBIAN_RELEASE-}" ] || use_release "$BRBE_DEBIAN_RELEASE"
}

use_release()
{
	local line

	line=$(backports) || {
		echo "apt knows no mirror of Debian, from which to fetch packages of $1." >&2
		exit 1
	}
	printf '%s %s main\n' "${line% * main}" "$1" "${line% * main}" "$1-backports" >parts/release.list
	apt+=(-o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/parts" -t "$1-backports")
}

# Unpacks the downloaded packages as "tree".
unpack()
{
	local package

	for package in *.deb; do
		dpkg-deb -x "$package" tree
	done
}

# Prints the line of sources.list for Debian's backports. Fails if apt knows no mirror of Debian.
backports()
{
	local mirror release keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	# shellcheck disable=SC2016 # apt expands these
	read -r mirror release < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' \
		'Label: Debian' 'Created-By: Packages' 2>/dev/null | grep -v ' .*-') &&
		echo "deb [signed-by=$keyring] $mirror $release-backports main"
}
