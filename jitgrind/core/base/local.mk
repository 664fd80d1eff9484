core_sources += \
	%D%/arena.c %D%/arena.h \
	%D%/cursor.c %D%/cursor.h \
	%D%/event.c %D%/event.h \
	%D%/host.h \
	%D%/limits.h \
	%D%/names.c %D%/names.h \
	%D%/option.c %D%/option.h \
	%D%/sink.c %D%/sink.h \
	%D%/table.c %D%/table.h \
	%D%/text.c %D%/text.h \
	%D%/tree.c %D%/tree.h \
	%D%/vector.c %D%/vector.h
