model_sources = \
	%D%/bimodal.c \
	%D%/branches.c %D%/branches.h \
	%D%/btb.h \
	%D%/cache.c %D%/cache.h \
	%D%/causes.c %D%/causes.h \
	%D%/classic.c \
	%D%/compact_cache.c %D%/compact_cache.h \
	%D%/core.h \
	%D%/describe.c \
	%D%/evictions.c %D%/evictions.h \
	%D%/first_level.c \
	%D%/gshare.c \
	%D%/history.h \
	%D%/host_cpu.c \
	%D%/ittage.c \
	%D%/lanes.h \
	%D%/loop.h \
	%D%/lru.c \
	%D%/machine.c %D%/machine.h \
	%D%/memory.c %D%/memory.h \
	%D%/next_line.c \
	%D%/options.c \
	%D%/outer_levels.c \
	%D%/plain_levels.c %D%/plain_levels.h \
	%D%/plru.c \
	%D%/presets.c \
	%D%/registry.h \
	%D%/settings.c %D%/settings.h \
	%D%/srrip.c \
	%D%/stamped_cache.c %D%/stamped_cache.h \
	%D%/stride.c \
	%D%/tage.c \
	%D%/tlb.c %D%/tlb.h
core_sources += $(model_sources)
