bin_PROGRAMS += %D%/jg_annotate

# All that parses files. The fuzz targets link this part too.
annotate_reader_sources = \
	jitgrind/core/base/table.c jitgrind/core/base/text.c jitgrind/core/base/vector.c \
	%D%/support/arena.c %D%/support/arena.h \
	%D%/support/bounds.h \
	%D%/support/messages.c %D%/support/messages.h \
	%D%/support/printable.c %D%/support/printable.h \
	%D%/support/records.h \
	%D%/support/rewrite.c %D%/support/rewrite.h \
	%D%/profile/graph.c %D%/profile/graph.h \
	%D%/profile/header.c \
	%D%/profile/lines.c %D%/profile/lines.h \
	%D%/profile/parser.h \
	%D%/profile/profile.c %D%/profile/profile.h \
	%D%/profile/reader.c %D%/profile/reader.h

annotate_jg_annotate_SOURCES = $(annotate_reader_sources) \
	%D%/conditions.c %D%/conditions.h \
	%D%/inputs.c \
	%D%/job.c %D%/job.h \
	%D%/main.c \
	%D%/options.c %D%/options.h \
	%D%/output.c %D%/output.h \
	%D%/code/source.c %D%/code/source.h \
	%D%/report/json.c \
	%D%/report/markdown.c \
	%D%/report/table.c %D%/report/table.h \
	%D%/report/text.c \
	%D%/views/annotated.c \
	%D%/views/calls.c \
	%D%/views/functions.c \
	%D%/views/overview.c \
	%D%/views/views.h

ANNOTATE_INCLUDES = -D_GNU_SOURCE -I$(srcdir)/%D% -I$(srcdir)/jitgrind/core $(ANNOTATE_CFLAGS)
annotate_jg_annotate_CPPFLAGS = $(ANNOTATE_INCLUDES)
annotate_jg_annotate_LDADD = $(ANNOTATE_LIBS)
