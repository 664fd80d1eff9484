core_sources += \
	%D%/cursor.c %D%/cursor.h \
	%D%/event.c %D%/event.h \
	%D%/host.h \
	%D%/limits.h \
	%D%/option.c %D%/option.h \
	%D%/sink.c %D%/sink.h \
	%D%/table.c %D%/table.h \
	%D%/text.c %D%/text.h \
	%D%/vector.c %D%/vector.h
