tool_sources = \
	%D%/arch.h %D%/arch_amd64.h %D%/arch_arm64.h %D%/arch_x86.h \
	%D%/block_builder.c %D%/block_builder.h \
	%D%/compiler.h \
	%D%/dumps.c %D%/dumps.h \
	%D%/host.c \
	%D%/instrument.c %D%/instrument.h \
	%D%/ir.h \
	%D%/main.c \
	%D%/mappings.c %D%/mappings.h \
	%D%/monitor.c %D%/monitor.h \
	%D%/options.c %D%/options.h \
	%D%/output_file.c %D%/output_file.h \
	%D%/part_writer.c %D%/part_writer.h \
	%D%/recorder.c %D%/recorder.h \
	%D%/requests.c %D%/requests.h \
	%D%/run.c %D%/run.h \
	%D%/stale_check.c %D%/stale_check.h \
	%D%/threads.c %D%/threads.h \
	%D%/valgrind_private.h
include %D%/channels.mk

pkglibexec_PROGRAMS += %D%/jitgrind-amd64-linux
%C%_jitgrind_amd64_linux_SOURCES = $(tool_sources) $(core_sources)
%C%_jitgrind_amd64_linux_CFLAGS = $(AM_CFLAGS) $(CORE_INCLUDES) -I$(srcdir)/jitgrind \
	-isystem $(VALGRIND_INCLUDEDIR) -fno-strict-aliasing -fno-builtin -fno-stack-protector -fno-pie \
	-U_FORTIFY_SOURCE -DVGA_amd64=1 -DVGO_linux=1 -DVGP_amd64_linux=1 -DVGPV_amd64_linux_vanilla=1
%C%_jitgrind_amd64_linux_LDFLAGS = -static -no-pie -nodefaultlibs -nostartfiles -u _start \
	-Wl,--build-id=none -Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS)
%C%_jitgrind_amd64_linux_LDADD = $(VALGRIND_LIBS)
