model_sources = \
	%D%/branch/bimodal.c \
	%D%/branch/branches.c %D%/branch/branches.h \
	%D%/branch/btb.h \
	%D%/branch/classic.c \
	%D%/branch/gshare.c \
	%D%/branch/history.h \
	%D%/branch/ittage.c \
	%D%/branch/loop.h \
	%D%/branch/tage.c \
	%D%/cache/cache.c %D%/cache/cache.h \
	%D%/cache/causes.c %D%/cache/causes.h \
	%D%/cache/evictions.c %D%/cache/evictions.h \
	%D%/cache/first_level.c \
	%D%/cache/memory.c %D%/cache/memory.h \
	%D%/cache/outer_cache.c %D%/cache/outer_cache.h \
	%D%/cache/outer_levels.c \
	%D%/cache/tlb.c %D%/cache/tlb.h \
	%D%/classic/last_level.c %D%/classic/last_level.h \
	%D%/classic/levels.c \
	%D%/classic/stamped_cache.c %D%/classic/stamped_cache.h \
	%D%/common/filter.h \
	%D%/common/interface.h \
	%D%/common/lanes.h \
	%D%/common/registry.h \
	%D%/config/host_cpu.c \
	%D%/config/options.c %D%/config/options.h \
	%D%/config/presets.c \
	%D%/config/resolve.c %D%/config/resolve.h \
	%D%/config/settings.h \
	%D%/describe.c \
	%D%/machine.c %D%/machine.h \
	%D%/pipeline/arm64.c \
	%D%/pipeline/chain.c %D%/pipeline/chain.h \
	%D%/pipeline/cores.c %D%/pipeline/cores.h \
	%D%/pipeline/decode.h \
	%D%/pipeline/memory.c \
	%D%/pipeline/operations.c %D%/pipeline/operations.h \
	%D%/pipeline/pipeline.c %D%/pipeline/pipeline.h \
	%D%/pipeline/state.h \
	%D%/pipeline/watch.c \
	%D%/pipeline/x86.c %D%/pipeline/x86.h \
	%D%/pipeline/x86_table.c \
	%D%/policy/lru.c \
	%D%/policy/next_line.c \
	%D%/policy/plru.c \
	%D%/policy/srrip.c \
	%D%/policy/stride.c
core_sources += $(model_sources)
