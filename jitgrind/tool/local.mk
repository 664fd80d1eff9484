tool_sources = \
	%D%/advice.c %D%/advice.h \
	%D%/main.c \
	%D%/options.c %D%/options.h \
	%D%/arch/amd64.h \
	%D%/arch/arch.h \
	%D%/arch/arm.h \
	%D%/arch/arm64.h \
	%D%/arch/x86.h \
	%D%/channels/channels.c %D%/channels/channels.h \
	%D%/channels/files.c \
	%D%/channels/followed_file.c %D%/channels/followed_file.h \
	%D%/channels/gdb.c \
	%D%/channels/hotspot.c \
	%D%/channels/lines.c \
	%D%/channels/parts.h \
	%D%/channels/stubs.c \
	%D%/channels/writer.c \
	%D%/client/announcements.c %D%/client/announcements.h \
	%D%/client/mappings.c %D%/client/mappings.h \
	%D%/client/memory.c %D%/client/memory.h \
	%D%/client/pe_images.c %D%/client/pe_images.h \
	%D%/client/wine.c %D%/client/wine.h \
	%D%/control/benchmark.c %D%/control/benchmark.h \
	%D%/control/control_file.c %D%/control/control_file.h \
	%D%/control/control_lines.c %D%/control/control_lines.h \
	%D%/control/marks.c %D%/control/marks.h \
	%D%/control/monitor.c %D%/control/monitor.h \
	%D%/control/requests.c %D%/control/requests.h \
	%D%/data/allocator_names.c %D%/data/allocator_names.h \
	%D%/data/allocators.c \
	%D%/data/areas.c \
	%D%/data/parts.h \
	%D%/data/sites.c \
	%D%/data/waits.c \
	%D%/data/watch.c %D%/data/watch.h \
	%D%/deterministic/call.c %D%/deterministic/call.h \
	%D%/deterministic/descriptors.c \
	%D%/deterministic/deterministic.c %D%/deterministic/deterministic.h \
	%D%/deterministic/files.c \
	%D%/deterministic/futexes.c \
	%D%/deterministic/handlers.h \
	%D%/deterministic/host.c \
	%D%/deterministic/polls.c \
	%D%/deterministic/processes.c \
	%D%/deterministic/signals.c \
	%D%/deterministic/start_stack.c \
	%D%/deterministic/timers.c \
	%D%/dump/dumps.c %D%/dump/dumps.h \
	%D%/dump/exec.c %D%/dump/exec.h \
	%D%/dump/output_file.c %D%/dump/output_file.h \
	%D%/dump/part_writer.c %D%/dump/part_writer.h \
	%D%/dump/settings.h \
	%D%/dump/side_files.c %D%/dump/side_files.h \
	%D%/process/backtraces.c %D%/process/backtraces.h \
	%D%/process/system_calls.c %D%/process/system_calls.h \
	%D%/process/thread_names.c %D%/process/thread_names.h \
	%D%/process/threads.c %D%/process/threads.h \
	%D%/optimise/flatten.c %D%/optimise/flatten.h \
	%D%/optimise/optimise.c %D%/optimise/optimise.h \
	%D%/optimise/spans.h \
	%D%/translate/bit_test.c %D%/translate/bit_test.h \
	%D%/translate/block_builder.c %D%/translate/block_builder.h \
	%D%/translate/instrument.c %D%/translate/instrument.h \
	%D%/translate/ir.h \
	%D%/translate/plan.c %D%/translate/plan.h \
	%D%/translate/recorder.c %D%/translate/recorder.h \
	%D%/translate/stale_check.c %D%/translate/stale_check.h \
	%D%/translate/timing.c %D%/translate/timing.h \
	%D%/translate/translate.h \
	%D%/translate/traps.c %D%/translate/traps.h \
	%D%/turns/turns.c %D%/turns/turns.h \
	%D%/turns/work.c %D%/turns/work.h \
	%D%/valgrind/address_space.c \
	%D%/valgrind/clock.c %D%/valgrind/clock.h \
	%D%/valgrind/discards.c %D%/valgrind/discards.h \
	%D%/valgrind/hidden_process.c %D%/valgrind/hidden_process.h \
	%D%/valgrind/host.c \
	%D%/valgrind/page_guards.c %D%/valgrind/page_guards.h \
	%D%/valgrind/private.h \
	%D%/valgrind/system_call.h \
	%D%/valgrind/thread_records.c %D%/valgrind/thread_records.h \
	%D%/valgrind/wraps.c %D%/valgrind/wraps.h

# Generated recorders exist only on amd64.
tool_amd64_sources = \
	%D%/fast/amd64/back_end/back_end.c \
	%D%/fast/amd64/back_end/body.h \
	%D%/fast/amd64/back_end/expressions.c %D%/fast/amd64/back_end/expressions.h \
	%D%/fast/amd64/back_end/instructions.c \
	%D%/fast/amd64/back_end/statements.c \
	%D%/fast/amd64/back_end/steps.c %D%/fast/amd64/back_end/steps.h \
	%D%/fast/amd64/compiler.c %D%/fast/amd64/compiler.h \
	%D%/fast/amd64/emit_accesses.c \
	%D%/fast/amd64/emit_copy.c \
	%D%/fast/amd64/emit_counts.c \
	%D%/fast/amd64/emit_data.c \
	%D%/fast/amd64/emit_routines.c \
	%D%/fast/amd64/emit_timing.c \
	%D%/fast/amd64/emit_transfer.c \
	%D%/fast/amd64/emitter.h \
	%D%/fast/amd64/links.c %D%/fast/amd64/links.h \
	%D%/fast/amd64/vex_code.c %D%/fast/amd64/vex_code.h \
	%D%/fast/amd64/x64.c %D%/fast/amd64/x64.h

tool_arm_sources = %D%/translate/arm_exits.c %D%/translate/arm_exits.h

# A tool has no libc and no thread-local storage, and is loaded at a fixed address.
FREESTANDING = -fno-strict-aliasing -fno-builtin -fno-stack-protector -fno-pie -U_FORTIFY_SOURCE
# A vector load of words that were just stored one by one stalls, as for the tally at each call.
NO_WIDE_LOADS = -fno-tree-slp-vectorize
TOOL_CFLAGS = $(AM_CFLAGS) $(CORE_INCLUDES) -I$(srcdir)/jitgrind -isystem $(VALGRIND_INCLUDEDIR) \
	$(FREESTANDING) $(NO_WIDE_LOADS)
TOOL_WRAPS = vgPlain_client_syscall vgPlain_poll_signals vgPlain_am_alloc_VgStack remote_open \
	do_minimal_initial_iropt_BB vgModuleLocal_read_callframe_info_dwarf3 vgPlain_get_StackTrace \
	sanityCheckIRSB do_iropt_BB cprop_BB do_deadcode_BB vgPlain_discard_translations \
	vgPlain_add_to_transtab vgPlain_add_to_unredir_transtab vgPlain_am_get_advisory
TOOL_AMD64_WRAPS = LibVEX_Translate
if VALGRIND_IS_3_19
tool_sources += %D%/valgrind/dwarf5.c
TOOL_WRAPS += vgModuleLocal_read_debuginfo_dwarf3
endif
# Valgrind reads the tool's own symbols and DWARF at every start, and keeps them in memory.
TOOL_STRIP = -Wl,--strip-all
TOOL_LAYOUT = -static -nodefaultlibs -nostartfiles -u _start -Wl,--build-id=none $(TOOL_STRIP) \
	-Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS)
TOOL_LINK = $(TOOL_LAYOUT) $(TOOL_WRAPS:%=-Wl,--wrap=%)

# These take the architecture. libgcc-sup has what libgcc would otherwise need from libc.
tool_platform = -DVGA_$1=1 -DVGO_linux=1 -DVGP_$1_linux=1 -DVGPV_$1_linux_vanilla=1
tool_libraries = -L$(VALGRIND_LIBDIR)/valgrind -lcoregrind-$1-linux -lvex-$1-linux -lgcc \
	-lgcc-sup-$1-linux

if HOST_IS_AMD64
pkglibexec_PROGRAMS += %D%/jitgrind-amd64-linux
%C%_jitgrind_amd64_linux_SOURCES = $(tool_sources) $(tool_amd64_sources) $(core_sources)
%C%_jitgrind_amd64_linux_CFLAGS = $(TOOL_CFLAGS) $(call tool_platform,amd64)
%C%_jitgrind_amd64_linux_LDFLAGS = $(TOOL_LINK) $(TOOL_AMD64_WRAPS:%=-Wl,--wrap=%)
%C%_jitgrind_amd64_linux_LDADD = $(call tool_libraries,amd64)
%C%_jitgrind_amd64_linux_DEPENDENCIES =
endif

if TOOL_FOR_X86
pkglibexec_PROGRAMS += %D%/jitgrind-x86-linux
%C%_jitgrind_x86_linux_SOURCES = $(tool_sources) $(core_sources)
%C%_jitgrind_x86_linux_CFLAGS = $(TOOL_CFLAGS) $(call tool_platform,x86) -m32
%C%_jitgrind_x86_linux_LDFLAGS = $(TOOL_LINK)
%C%_jitgrind_x86_linux_LDADD = $(call tool_libraries,x86)
%C%_jitgrind_x86_linux_DEPENDENCIES =
endif

if HOST_IS_ARM64
pkglibexec_PROGRAMS += %D%/jitgrind-arm64-linux
%C%_jitgrind_arm64_linux_SOURCES = $(tool_sources) $(core_sources)
%C%_jitgrind_arm64_linux_CFLAGS = $(TOOL_CFLAGS) $(call tool_platform,arm64)
%C%_jitgrind_arm64_linux_LDFLAGS = $(TOOL_LINK)
%C%_jitgrind_arm64_linux_LDADD = $(call tool_libraries,arm64)
%C%_jitgrind_arm64_linux_DEPENDENCIES =
endif

if HOST_IS_ARM
pkglibexec_PROGRAMS += %D%/jitgrind-arm-linux
%C%_jitgrind_arm_linux_SOURCES = $(tool_sources) $(tool_arm_sources) $(core_sources)
%C%_jitgrind_arm_linux_CFLAGS = $(TOOL_CFLAGS) $(call tool_platform,arm) -marm
%C%_jitgrind_arm_linux_LDFLAGS = $(TOOL_LINK)
%C%_jitgrind_arm_linux_LDADD = $(call tool_libraries,arm)
%C%_jitgrind_arm_linux_DEPENDENCIES =
endif

# CFLAGS comes last on the command line, and a distribution's turns the stack protector on.
tool_objects = $(foreach arch,amd64 x86 arm64 arm,$(%C%_jitgrind_$(arch)_linux_OBJECTS))
$(tool_objects): override CFLAGS += $(FREESTANDING)
