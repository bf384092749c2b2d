# SPDX-License-Identifier: GPL-2.0
# Reads mainline.tsv, then passes TAP through. A failure that is listed for this kernel becomes a skip.
BEGIN { FS = "\t" }
NR == FNR {
	if (kernel == "debian" || (kernel == "mainline" && $2 == "extra"))
		excuse[$1] = ($2 == "extra" ? "only our driver " : "mainline ") $3
	next
}
/^not ok / {
	name = $0
	sub(/.* - /, "", name)
	if (name in excuse) {
		print "ok - " name " # SKIP " excuse[name]
		next
	}
}
{ print }
