#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# man.sh BUILD DIR: writes a man page for each page of the manual, under DIR/man1 and DIR/man7.
# The options come from the program itself. $EMULATOR runs one that was built for another machine.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
pages=("$here"/../Documentation/*.md)
read -ra program <<<"${EMULATOR-}"
program+=("$1/perf-brbe")
mandir=$2
version=$("${program[@]}" --version)
commands=$("${program[@]}" -h | awk '/^  [a-z]/ { print $1 }')

help_of()
{
	if [ "$1" = perf-brbe ]; then
		"${program[@]}" -h
	elif grep -qxF "$1" <<<"$commands"; then
		"${program[@]}" "$1" -h
	elif [ -x "$here/../scripts/perf-brbe-$1" ]; then
		"$here/../scripts/perf-brbe-$1" -h
	fi
}

declare -A helps sections
for page in "${pages[@]}"; do
	name=$(basename "$page" .md)
	helps[$name]=$(help_of "$name")
	sections[$name]=${helps[$name]:+1}
	SECTIONS+=" $name.${sections[$name]:=7}"
done
export SECTIONS docdir=${docdir:-/usr/local/share/doc/perf-brbe}

mkdir -p "$mandir"/man{1,7}
for page in "${pages[@]}"; do
	name=$(basename "$page" .md) section=${sections[$name]}
	file=perf-brbe-$name
	[ "$name" != perf-brbe ] || file=$name
	# The request .tr keeps every hyphen ASCII, so that options can be searched for and pasted.
	PAGE=$name HELP=${helps[$name]} pandoc --from gfm --to man --standalone \
		--lua-filter "$here/man.lua" -M hyphenate=false -V adjusting=l -V 'header-includes=.tr -\-' \
		-V header="perf Manual" -V footer="$version" \
		-V date="$(date -u +%F -d "@${SOURCE_DATE_EPOCH:-$(stat -c %Y "$page")}")" \
		"$page" -o "$mandir/man$section/$file.$section"
done
