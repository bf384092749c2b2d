# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The virtual machine, for the tests and for the shell.

# What a core may do that the model by default does not, except for invalidating its buffer.
unkind=brbe-isb=on,brbe-cycle-step=4,brbe-return-stack=2,brbe-freeze-delay=4,brbe-lazy-writes=on

# describe_machine BUILD RECORDS MODE...: sets the array $qemu, and $command_line.
# The kernel hands the words that it does not know to the guest's programs, as variables.
describe_machine()
{
	local machine=virt,gic-version=3 cpu=max,sve=off,sme=off,brbe-records=$2 mode
	local firmware=() clock=(-icount "shift=0,sleep=off")

	command_line="console=ttyAMA0 records=$2"
	for mode in "${@:3}"; do
		case $mode in
		vhe) machine+=,virtualization=on ;;
		nvhe | protected) machine+=,virtualization=on command_line+=" kvm-arm.mode=$mode" ;;
		acpi) firmware=(-bios /usr/share/qemu-efi-aarch64/QEMU_EFI.fd) ;;
		late-cpu) command_line+=" maxcpus=1" ;;
		nmi) command_line+=" irqchip.gicv3_pseudo_nmi=1" ;;
		oops) command_line+=" brbe_oops" ;;
		unkind) cpu+=,$unkind command_line+=" cycle_step=4 freeze_delay=4" ;;
		gaps) cpu+=,brbe-invalidate-every=211 ;;
		race) clock=() ;;
		interactive) clock=(-icount shift=0) ;;
		brbe-*=*) cpu+=,$mode ;;
		*) echo "There is no mode '$mode'. kernel-patch/README.md lists them." >&2 && exit 2 ;;
		esac
	done
	qemu=("$1/vm/qemu/qemu-system-aarch64" -M "$machine" -cpu "$cpu" -smp 2 -m 2G "${firmware[@]}"
		"${clock[@]}" -nic none -no-reboot -display none)
}

# with_results DIR COMMAND...: runs QEMU with a disk, and unpacks what the guest wrote to it in DIR.
with_results()
{
	local disk=$1/disk

	truncate -s 4G "$disk"
	"${@:2}" -drive "if=none,id=out,format=raw,file=${disk//,/,,}" -device virtio-blk-device,drive=out
	tar -C "$1" --no-same-owner -xf "$disk"
	rm "$disk"
}
