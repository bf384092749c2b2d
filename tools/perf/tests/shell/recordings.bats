#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Real recordings, against their manifest and against stock perf.

load common

manifest()
{
	tail -n +2 "$RECORDINGS/MANIFEST.tsv" | cut -f1,4-9 | sed 's/\.data\.xz//'
}

@test "every real recording has the manifest's architecture, samples, branches and hottest pair" {
	need_shared
	while read -r name arch samples branches from to count; do
		shared "$name"
		same "$name $(info '[.arch, .samples, .branches]' -i "$name.data")" \
			"$name [\"$arch\",$samples,$branches]"
		[ "$from" = - ] ||
			same "$(rows addr_from,addr_to -i "$name.data" --limit 1)" "$from $to $count"
	done < <(manifest)
}

@test "every real recording reads the same from a pipe" {
	need_shared
	while read -r name _ samples branches _; do
		same "$(xz -dc "$RECORDINGS/$name.data.xz" | info '[.samples, .branches]' -i -)" \
			"[$samples,$branches]"
	done < <(manifest)
}

@test "a real recording without branches gets told how to record them" {
	need_shared
	while read -r name _; do
		shared "$name"
		refuses 1 "record with 'perf record -j" report -i "$name.data"
	done < <(manifest | awk '$4 == 0')
}

@test "-F brstack and brstacksym give stock perf's entries for real recordings" {
	need_shared
	# perf 6.1 cannot read simpleperf's file.
	while read -r name _; do
		shared "$name"
		for field in brstack brstacksym; do
						# Without --symfs, perf takes names from this machine's kernel and vDSO.
			perf script -i "$name.data" -F "$field" --symfs . 2>/dev/null >theirs
			perf-brbe script -i "$name.data" -F "$field" 2>/dev/null >ours
			sed -Ei 's,/(NON_)?SPEC_[A-Z_]+,,g' ours theirs
			cmp ours theirs
		done
	done < <(manifest | awk '$4 > 0 && !/simpleperf/')
}

@test "mispredictions, cycles and the later spec field come through" {
	shared lbr-westmere-3.3
	same "$(records mispredicted -i lbr-westmere-3.3.data | grep -c true)" 9319
	shared lbr-kernel-4.14
	same "$(records cycles -i lbr-kernel-4.14.data | grep -vc null)" 386
	shared amd-lbr-spec-5.19
	same "$(perf-brbe script -i amd-lbr-spec-5.19.data -F brstack | grep -o SPEC_ | wc -l)" 128
}

@test "every view takes every real recording that has branches" {
	need_shared
	for packed in "$RECORDINGS"/{*lbr*,arm64-etm-[hk]*}.data.xz; do
		xz -dc "$packed" >perf.data
		branches=$(info .branches 2>/dev/null)
		same "$(perf-brbe history --format json 2>/dev/null | wc -l)" "$branches"
		same "$(perf-brbe graph -o - --nodes 0 2>/dev/null | gvpr 'BEG_G { print(nNodes($) > 0); }')" 1
		perf-brbe history --format trace >/dev/null 2>&1
		perf-brbe diff perf.data perf.data --fail-above 0 >/dev/null 2>&1
	done
}
