tool_sources = \
	%D%/arch.h %D%/arch_amd64.h %D%/arch_arm64.h %D%/arch_x86.h \
	%D%/block_builder.c %D%/block_builder.h \
	%D%/channel_files.c \
	%D%/channel_gdb.c \
	%D%/channel_lines.c \
	%D%/channel_parts.h \
	%D%/channels.c %D%/channels.h \
	%D%/client_memory.c %D%/client_memory.h \
	%D%/compiler.h \
	%D%/discards.c %D%/discards.h \
	%D%/dumps.c %D%/dumps.h \
	%D%/followed_file.c %D%/followed_file.h \
	%D%/hidden_process.c %D%/hidden_process.h \
	%D%/host.c \
	%D%/instrument.c %D%/instrument.h \
	%D%/ir.h \
	%D%/main.c \
	%D%/mappings.c %D%/mappings.h \
	%D%/monitor.c %D%/monitor.h \
	%D%/options.c %D%/options.h \
	%D%/output_file.c %D%/output_file.h \
	%D%/page_guards.c %D%/page_guards.h \
	%D%/part_writer.c %D%/part_writer.h \
	%D%/recorder.c %D%/recorder.h \
	%D%/requests.c %D%/requests.h \
	%D%/run.c %D%/run.h \
	%D%/stale_check.c %D%/stale_check.h \
	%D%/system_call.h \
	%D%/threads.c %D%/threads.h \
	%D%/valgrind_private.h \
	%D%/vex_passes.c

# Generated recorders exist only on amd64.
tool_amd64_sources = \
	%D%/compiler.c \
	%D%/emit_accesses.c %D%/emit_copy.c %D%/emit_counts.c %D%/emit_routines.c \
	%D%/emit_transfer.c %D%/emitter.h \
	%D%/links.c %D%/links.h \
	%D%/vex_code.c %D%/vex_code.h \
	%D%/x64.c %D%/x64.h

# A tool has no libc and no thread-local storage, and is loaded at a fixed address.
FREESTANDING = -fno-strict-aliasing -fno-builtin -fno-stack-protector -fno-pie -U_FORTIFY_SOURCE
# A vector load of words that were just stored one by one stalls, as for the tally at each call.
NO_WIDE_LOADS = -fno-tree-slp-vectorize
TOOL_CFLAGS = $(AM_CFLAGS) $(CORE_INCLUDES) -I$(srcdir)/jitgrind -isystem $(VALGRIND_INCLUDEDIR) \
	$(FREESTANDING) $(NO_WIDE_LOADS)
TOOL_WRAPS = sanityCheckIRSB cprop_BB do_deadcode_BB vgPlain_discard_translations \
	vgPlain_add_to_transtab vgPlain_add_to_unredir_transtab
# Valgrind reads the tool's own symbols and DWARF at every start, and keeps them in memory.
TOOL_STRIP = -Wl,--strip-all
TOOL_LINK = -static -nodefaultlibs -nostartfiles -u _start -Wl,--build-id=none $(TOOL_STRIP) \
	-Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS) $(TOOL_WRAPS:%=-Wl,--wrap=%)

# These take the architecture. libgcc-sup has what libgcc would otherwise need from libc.
tool_platform = -DVGA_$1=1 -DVGO_linux=1 -DVGP_$1_linux=1 -DVGPV_$1_linux_vanilla=1
tool_libraries = -L$(VALGRIND_LIBDIR)/valgrind -lcoregrind-$1-linux -lvex-$1-linux -lgcc \
	-lgcc-sup-$1-linux

if HOST_IS_AMD64
pkglibexec_PROGRAMS += %D%/jitgrind-amd64-linux
%C%_jitgrind_amd64_linux_SOURCES = $(tool_sources) $(tool_amd64_sources) $(core_sources)
%C%_jitgrind_amd64_linux_CFLAGS = $(TOOL_CFLAGS) $(call tool_platform,amd64)
%C%_jitgrind_amd64_linux_LDFLAGS = $(TOOL_LINK)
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

# CFLAGS comes last on the command line, and a distribution's turns the stack protector on.
tool_objects = $(foreach arch,amd64 x86 arm64,$(%C%_jitgrind_$(arch)_linux_OBJECTS))
$(tool_objects): override CFLAGS += $(FREESTANDING)
