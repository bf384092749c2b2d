# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2154
# The guest's jobs that run perf. They work in /out, and the .bats file of each one's name judges it.

record()
{
	local name=$1

	shift
	taskset 1 perf record -q -N -m 512 -o "$name.data" "$@"
}

job_types()
{
	record both -j any,save_type,priv -c 50021 -- exceptions 2500
	perf script -i both.data -F brstacksym >both.script
}

# It also looks at the files of the job types.
job_perf()
{
	record user -e cycles:u -j any,u,save_type,priv -c 50021 -- perf test -w brstack 200000
	perf report -i user.data -b --stdio >user.report
	perf script -i user.data -F brstacksym >user.script
	record switches -e cycles/branch_type=any,period=200003/ -e sched:sched_switch -- exceptions 300
	record hot -j any,k,save_type,priv -c 100003 -- \
		sh -c 'echo 100000 >/sys/module/brbe_guest/parameters/spin'
	cp /proc/kallsyms .
}

# ours NAME ARG...: records to the file NAME.
ours()
{
	local name=$1

	shift
	perf-brbe record -o "$name" "$@" >"$name.out" 2>"$name.log"
	echo $? >"$name.status"
}

pmu_interrupts()
{
	awk '/arm-pmu/ { print $2 + $3 }' /proc/interrupts
}

job_record()
{
	local service recorder enough

	ours chains.data -g -e instructions -c 20011 -q -- taskset 1 exceptions 300
	ours packed.data -z -m 16 -F 5000 -- taskset 1 exceptions 300
	ours command.brbe -c 20011 -- sh -c 'echo out; taskset 1 exceptions 300; exit 5'
	ours delayed.data -D 100 -c 20011 -- sh -c 'taskset 1 exceptions 100; usleep 100000; taskset 1 service 3000'
	taskset 2 service &
	service=$!
	echo $service >service.pid
	ours pid.data -p $service -c 100003 -- usleep 20000
	ours tid.data -t $service -c 100003 -- usleep 20000
	ours all.data -a -j any,u,k -c 100003 -- taskset 1 exceptions 300
	ours cpu.data -C 0 -c 100003 -- taskset 1 exceptions 300
	ours missing.data -p 4194303 -- true
	enough=$(($(pmu_interrupts) + 200))
	perf-brbe record -o service.brbe -p $service -c 100003 2>service.brbe.log &
	recorder=$!
	while [ "$(pmu_interrupts)" -lt $enough ] && kill -0 $recorder; do usleep 10000; done
	kill $recorder
	wait $recorder
	echo $? >service.brbe.status
	kill $service
}

job_brstack()
{
	taskset 1 bash /tests/test_brstack.sh
	echo $? >brstack.status
}

job_doctor()
{
	perf-brbe doctor
	perf-brbe doctor --self-check
	echo "status $?"
}

# record_spe NAME COMMAND...: the program visits both CPUs, and the PMUs count what they write.
record_spe()
{
	local name=$1

	shift
	echo 0,0 >/sys/module/spe_guest/parameters/written
	# shellcheck disable=SC2016 # the inner shell expands it
	"$@" -o "$name.data" -- \
		sh -c 'for cpus in 1 2 1 2 2; do taskset $cpus usleep 1000; done' 2>"$name.log"
	echo $? >"$name.status"
	cat /sys/module/spe_guest/parameters/written >"$name.written"
}

job_spe()
{
	insmod /modules/spe_guest.ko
	cat /sys/bus/event_source/devices/arm_spe_?/type >types
	record_spe stock-one perf record -N -e arm_spe_0//u
	record_spe stock-two perf-brbe record --spe
	PATH=/patched:$PATH
	record_spe two perf-brbe record --spe
	record_spe defaults perf record -N -e arm_spe_0//u -e arm_spe_1//u
	record_spe second perf record -N -e arm_spe_1//u
}

# As a user would: with perf's default event and frequency, and with perf's own files.
job_programs()
{
	taskset 1 perf record -b -o calc.data -- calc 100000 >calc.out
	perf script -i calc.data -F brstack | head -300 >calc.script
	perf script -i calc.data -F period,ip >calc.samples
	perf report -i calc.data --stats >calc.stats
	taskset 1 perf brbe record -o ours.data -- calc 20000
	taskset 1 perf record -q -b -g -z -o - -- calc 10000 >pipe.data
	taskset 1 perf record -j any,u -e instructions:u -c 50021 -o barriers.data -- barriers
	cp /proc/kallsyms .
}

# crash NAME HOW CPUS: keeps what the kernel says of an oops.
crash()
{
	dmesg -c >/dev/null
	taskset "$3" sh -c "echo $2 >/proc/crash_guest"
	dmesg >"$1.oops"
}

job_oops()
{
	insmod /modules/crash_guest.ko
	crash jump jump 1
	crash return return 1
	crash load load 1
	dmesg -c >/dev/null
	perf record -q -N -j any,u -c 20011 -o shared.data -- taskset 1 sh -c '
		service 1000
		sh -c "echo jump >/proc/crash_guest"
		dmesg >with-perf.oops
		calc 100'
	crash after-perf jump 1
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
	crash after-hotplug jump 2
}
