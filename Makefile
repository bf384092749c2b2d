# SPDX-License-Identifier: GPL-2.0
# perf-brbe. 'make help' lists the targets.

SRC := tools/perf
O ?= build

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# What 'make elfutils' has unpacked there replaces the system's libdw and libelf. It is linked
# statically, so that the program can be installed and moved. Builds inside this one share it.
ELFUTILS ?= $(firstword $(wildcard $(O)/elfutils build/elfutils) $(O)/elfutils)
export ELFUTILS := $(ELFUTILS)
CPU := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
ELFUTILS_LIBS := $(wildcard $(foreach name,dw elf,$(ELFUTILS)/usr/lib/$(CPU)-*/lib$(name).a))
PACKAGES := $(if $(ELFUTILS_LIBS),,libdw libelf) libzstd zlib liblzma capstone libtraceevent libmd \
	minizip libisal
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# Weights must round alike on every host, and GCC would fuse multiply-adds on arm64.
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -ffp-contract=off -I$(SRC) $(WARNINGS)
LIB_FLAGS := $(if $(ELFUTILS_LIBS),-isystem $(ELFUTILS)/usr/include) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
LIBS := $(if $(ELFUTILS_LIBS),-u eu_tsearch $(ELFUTILS_LIBS)) \
	$(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -liberty -lm -ldl -pthread

CMD_SOURCES := $(wildcard $(SRC)/cmd/*.c)
LIB_SOURCES := $(filter-out $(SRC)/arch/arm64/qemu-plugin/%, \
	$(wildcard $(SRC)/util/*/*.c $(SRC)/arch/*/*.c $(SRC)/arch/*/*/*.c)) \
	$(if $(ELFUTILS_LIBS),$(SRC)/packaging/elfutils-search.c)
# The plugin runs inside QEMU, so it takes what needs the C library alone, and no sanitizers.
PLUGIN_SOURCES := $(wildcard $(SRC)/arch/arm64/qemu-plugin/*.c) \
	$(wildcard $(SRC)/arch/arm64/emulate-shared/*.c $(SRC)/arch/arm64/model/*.c) \
	$(SRC)/arch/arm64/insn.c \
	$(addprefix $(SRC)/util/base/,alloc.c arena.c build-id.c hash.c parse.c path.c str.c) \
	$(SRC)/util/brbe-decoder/brbe-decoder.c
UNIT_SOURCES := $(wildcard $(SRC)/tests/unit/test-*.c)

objects = $(patsubst $(SRC)/%.c,$(O)/$(1)/%.o,$(2))
CMD_OBJECTS := $(call objects,obj,$(CMD_SOURCES))
LIB_OBJECTS := $(call objects,obj,$(LIB_SOURCES))
PLUGIN_OBJECTS := $(call objects,plugin,$(PLUGIN_SOURCES))
UNIT_OBJECTS := $(call objects,obj,$(UNIT_SOURCES))
UNIT_TESTS := $(patsubst $(SRC)/tests/unit/%.c,$(O)/unit/%,$(UNIT_SOURCES))

DEPS := $(SRC)/scripts/deps.sh
CHECK_DEPS = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' $(DEPS) check
GET_ELFUTILS = PKG_CONFIG='$(PKG_CONFIG)' $(SRC)/scripts/debian-elfutils.sh $(ELFUTILS)
SERIES := linux perf mainline mainline-perf qemu
# A perf series lives in its kernel's tree.
tree = $(patsubst perf,linux,$(1:%-perf=%))
series = kernel-patch/series.sh $(1) $(call tree,$(2)) $(O)
VM_BUILD = $(SRC)/tests/vm/build.sh $(O)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = --no-print-directory $(PARALLEL)
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $@)

.PHONY: all unit-tests elfutils demo test bench bench-quality lint format clean help check-deps \
	boot check-patches check-series check-vm $(foreach verb,apply build refresh,$(addprefix $(verb)-,$(SERIES)))
.DELETE_ON_ERROR:
.SECONDARY: $(UNIT_OBJECTS)

all: $(O)/perf-brbe $(O)/perf-brbe-qemu.so
unit-tests: $(UNIT_TESTS)

help:
	@echo 'make                 build $(O)/perf-brbe (V=1 shows the commands, O=DIR builds elsewhere)'
	@echo 'make elfutils        unpack a libelf that reads zstd, if the system has none'
	@echo 'make demo            record a program, make its profile, rebuild it, and compare'
	@echo 'make test            run the tests, plain and under ASan and UBSan'
	@echo 'make install         install in $(prefix) (prefix=DIR, DESTDIR=DIR); uninstall undoes it'
	@echo 'make man             write the man pages, in $(O)/man'
	@echo 'make dist            write $(O)/$(RELEASE).tar.gz'
	@echo 'make deb             build the Debian package, in $(O)/deb'
	@echo 'make arm64           cross-build $(O)/arm64/perf-brbe'
	@echo 'make check-package   test the tarball and the Debian package'
	@echo 'make check-arm64     test the arm64 build under QEMU'
	@echo 'make bench           time the commands beside perf, llvm-profgen and QEMU'
	@echo 'make bench-quality   count the branches that each kind of profile saves'
	@echo 'make fuzz            run each fuzzer for 30 minutes (FUZZ=NAME, FUZZ_SECONDS=N)'
	@echo 'make check-damage    try 10,000 cut and damaged recordings'
	@echo 'make boot            boot a kernel with BRBE under QEMU, to a shell (KERNEL=IMAGE)'
	@echo 'make check-vm        build QEMU, the kernels and perf, and test the drivers in guests'
	@echo 'make check-series    check that the patches apply, are current and are clean'
	@echo 'make check-patches   build each tree as it is after each of its patches'
	@echo 'make apply-SERIES    apply a series in kernel-patch to its source, in $(O)/src'
	@echo 'make build-SERIES    build it, in $(O)/vm'
	@echo 'make refresh-SERIES  write the commits in $(O)/src back as patches'
	@echo 'make lint            run the formatter and the linters'
	@echo 'make format          lay out the C sources'
	@echo 'make clean           remove $(O)'
	@echo 'Plain make installs no Debian packages. The other targets install those they lack.'

elfutils:
	@$(DEPS) install build
	@$(GET_ELFUTILS)

demo:
	@$(DEPS) install build demo
	@$(GET_ELFUTILS)
	@echo 'Building $(O)/perf-brbe'
	@$(MAKE) $(SUBMAKE) all $(if $(V),,>/dev/null)
	@$(SRC)/scripts/demo.sh $(O)

test:
	@$(DEPS) install build demo manual test
	@$(GET_ELFUTILS)
	@$(MAKE) $(SUBMAKE) all unit-tests
	@$(MAKE) $(SUBMAKE) O=$(O)/sanitized SANITIZE=address,undefined all unit-tests
	@$(MAKE) $(SUBMAKE) fuzz-build tsan-build
	@$(SRC)/tests/run.sh $(O) $(O)/sanitized

bench:
	@$(DEPS) install build demo bench
	@$(GET_ELFUTILS)
	@$(MAKE) $(SUBMAKE) all
	@$(SRC)/tests/bench/bench.py $(O) $(BENCH_FLAGS)

bench-quality:
	@$(DEPS) install build demo bench quality
	@$(GET_ELFUTILS)
	@$(MAKE) $(SUBMAKE) all
	@$(SRC)/tests/bench/quality.py $(O) $(BENCH_FLAGS)

check-vm:
	@$(DEPS) install build demo test series vm
	@$(GET_ELFUTILS)
	@$(MAKE) $(SUBMAKE) all
	@$(VM_BUILD) qemu bare-metal stock-perf $(foreach part,kernel perf initramfs,$(part):linux \
		$(part):mainline) initramfs:debian
	@$(SRC)/tests/vm/check.sh $(O) $(GUESTS)

boot:
	@$(DEPS) install build demo series vm
	@$(SRC)/tests/vm/shell.sh $(O)

check-series:
	@$(DEPS) install series
	@$(call series,check,qemu)
	@$(call series,check,linux)
	@$(call series,check,mainline)
	@$(VM_BUILD) warnings:linux warnings:mainline

check-patches:
	@$(DEPS) install build series vm
	@$(VM_BUILD) each-patch:qemu each-patch:linux each-patch:mainline

$(addprefix apply-,$(SERIES)): apply-%:
	@$(DEPS) install series
	@$(call series,apply,$*)

$(addprefix refresh-,$(SERIES)): refresh-%:
	@$(DEPS) install series
	@$(call series,refresh,$*)

$(addprefix build-,$(SERIES)): build-%:
	@$(DEPS) install build series vm
	@$(VM_BUILD) $(if $(filter qemu,$*),qemu,$(if $(filter %perf,$*),perf,kernel):$(call tree,$*))

lint:
	@$(DEPS) install build lint
	@$(SRC)/scripts/lint.sh $(BASE_FLAGS) $(LIB_FLAGS)

format:
	@$(DEPS) install lint
	@$(SRC)/scripts/lint.sh --format

clean:
	rm -rf $(O)

check-deps:
	@$(CHECK_DEPS)

$(O)/perf-brbe: $(CMD_OBJECTS) $(O)/libbrbe.a
	$(call say,LINK)
	$(Q)$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(O)/libbrbe.a: $(LIB_OBJECTS)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(O)/perf-brbe-qemu.so: $(PLUGIN_OBJECTS)
	$(call say,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ -pthread

$(O)/unit/%: $(O)/obj/tests/unit/%.o $(O)/libbrbe.a
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(O)/obj/%.o: $(SRC)/%.c Makefile $(ELFUTILS_LIBS) | check-deps
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_FLAGS) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c -o $@ $<

$(O)/plugin/%.o: $(SRC)/%.c Makefile | check-deps
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<

# The page's parts are built in with .incbin, which the compiler's dependency lists leave out.
$(call objects,obj,$(wildcard $(SRC)/util/graph/html*.c)): $(wildcard $(SRC)/util/graph/html/*)

include $(SRC)/packaging/install.mk
include $(SRC)/tests/fuzz/fuzz.mk
-include $(patsubst %.o,%.d,$(CMD_OBJECTS) $(LIB_OBJECTS) $(PLUGIN_OBJECTS) $(UNIT_OBJECTS))
