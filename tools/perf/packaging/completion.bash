# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for perf-brbe and 'perf brbe'. Commands, options and choices come from -h.
# perf's own completion knows only its built-in commands, so it is wrapped, and keeps all of those.

# The words of an option's help, if it reads "a, b or c" or "these: a, b, c".
_perf_brbe_choices()
{
	local text word='[a-z0-9-]+'

	text=$(sed -E 's/ \([^)]*\)//g; s/;.*//; s/.*: //' <<<"$1")
	if [[ $text =~ ^($word(,\ $word)*\ or\ $word)(,|$) || $text =~ ^($word(,\ $word)+)$ ]]; then
		text=${BASH_REMATCH[1]//,/}
		echo "${text/ or / }"
	fi
}

_perf_brbe_offer()
{
	mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

_perf_brbe_value()
{
	local kind=$1 help=$2 word=$3

	case $kind in
	FILE | ELF) compopt -o filenames && _perf_brbe_offer -f -- "$word" ;;
	DIR) compopt -o filenames && _perf_brbe_offer -d -- "$word" ;;
	PROGRAM) compopt -o filenames && _perf_brbe_offer -c -- "$word" ;;
	*) _perf_brbe_offer -W "$(_perf_brbe_choices "$help")" -- "$word" ;;
	esac
}

# _perf_brbe_arguments HELP: for the command that printed it.
_perf_brbe_arguments()
{
	local help=$1 word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} pattern

	if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		[[ $previous != -- || $help != *' -- COMMAND'* ]] || _perf_brbe_value PROGRAM '' "$word"
		compopt -o default
		return
	fi

	# Bash makes three words of --name=value.
	if [ "$word" = = ]; then
		word=
	elif [ "$previous" = = ]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	pattern=$'\n'" +(-., )?$previous(, --[a-z0-9-]+)? ([A-Z][^ ]*) +([^"$'\n'"]*)"
	if [[ $previous =~ ^-[[:alnum:]-]+$ && $help =~ $pattern ]]; then
		_perf_brbe_value "${BASH_REMATCH[3]}" "${BASH_REMATCH[4]}" "$word"
	elif [[ $word == -* ]]; then
		_perf_brbe_offer -W "$(sed -nE 's/^ +(-., )?(--[a-z0-9-]+) .*/\2/p' <<<"$help")" -- "$word"
	else
		compopt -o default
	fi
}

# _perf_brbe_complete PROGRAM INDEX, where INDEX is that of its first argument in COMP_WORDS.
_perf_brbe_complete()
{
	local program=$1 before=${COMP_WORDS[*]:$2:COMP_CWORD-$2} commands

	COMPREPLY=()
	if [[ ${program##*/} == perf-brbe-* ]]; then
		_perf_brbe_arguments "$("$program" -h 2>/dev/null)"
	elif [[ -z $before || $before == help ]]; then
		commands=$("$program" -h 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
		_perf_brbe_offer -W "$commands help --version" -- "${COMP_WORDS[COMP_CWORD]}"
	else
		_perf_brbe_arguments "$("$program" help "${COMP_WORDS[$2]}" 2>/dev/null)"
	fi
}

_perf_brbe()
{
	local program=$1

	command -v "$program" >/dev/null || program=${program##*/}
	_perf_brbe_complete "$program" 1
}

_perf_brbe_wrap_perf()
{
	complete -o bashdefault -o default -o nospace -F _perf_with_brbe perf
}

_perf_brbe_load_perf()
{
	local dir dirs

	IFS=: read -ra dirs <<<"${XDG_DATA_HOME:-$HOME/.local/share}:${XDG_DATA_DIRS-}"
	for dir in "${dirs[@]}" /usr/local/share /usr/share; do
		[[ -n $dir && -f $dir/bash-completion/completions/perf ]] || continue
		# shellcheck source=/dev/null
		. "$dir/bash-completion/completions/perf"
		_perf_brbe_wrap_perf
		return
	done
}

_perf_with_brbe()
{
	local first=1

	while [[ $first -lt $COMP_CWORD && ${COMP_WORDS[first]} == -* ]]; do
		first=$((first + 1))
	done
	if [[ $first -lt $COMP_CWORD && ${COMP_WORDS[first]} == brbe* ]]; then
		compopt +o bashdefault +o default +o nospace
		_perf_brbe_complete "perf-${COMP_WORDS[first]}" $((first + 1))
		return
	fi
	declare -F _perf >/dev/null || _perf_brbe_load_perf
	! declare -F _perf >/dev/null || _perf "$@"
	# A package that is removed leaves its files in /etc.
	if [[ $first == "$COMP_CWORD" || $3 == help ]] && command -v perf-brbe >/dev/null; then
		_perf_brbe_offer -W "brbe brbe-fleet" -- "$2"
	fi
}

complete -F _perf_brbe perf-brbe perf-brbe-fleet
_perf_brbe_wrap_perf
