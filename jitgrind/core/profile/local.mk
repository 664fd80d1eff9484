core_sources += \
	%D%/adoption.c %D%/adoption.h \
	%D%/block.h %D%/blocks.c \
	%D%/costs.c %D%/costs.h \
	%D%/dating.c %D%/dating.h \
	%D%/edges.c %D%/edges.h \
	%D%/frames.c %D%/frames.h \
	%D%/landing.c %D%/landing.h \
	%D%/ledgers.c %D%/ledgers.h \
	%D%/profile.c %D%/profile.h \
	%D%/replay.c \
	%D%/stack.h \
	%D%/tally.h \
	%D%/threads.c %D%/threads.h \
	%D%/transfers.c %D%/transfers.h
