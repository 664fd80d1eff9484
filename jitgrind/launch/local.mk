bin_PROGRAMS += %D%/jitgrind
%C%_jitgrind_SOURCES = \
	%D%/control.c %D%/control.h \
	%D%/follow.h \
	%D%/installation.c %D%/installation.h \
	%D%/ir_lines.c %D%/ir_lines.h \
	%D%/main.c \
	%D%/options.c %D%/options.h \
	%D%/plan.c %D%/plan.h \
	%D%/program.c %D%/program.h \
	%D%/progress.c %D%/progress.h \
	%D%/report.c %D%/report.h \
	%D%/runtimes.c %D%/runtimes.h \
	%D%/search_path.c %D%/search_path.h \
	%D%/session.c %D%/session.h \
	%D%/start.c %D%/start.h \
	%D%/supervise.c %D%/supervise.h \
	%D%/support.c %D%/support.h
%C%_jitgrind_CPPFLAGS = -D_GNU_SOURCE -DVALGRIND_PATH='"$(VALGRIND)"' \
	-DTOOL_FOLDER_FROM_BINDIR="\"`realpath -ms --relative-to='$(bindir)' '$(pkglibexecdir)'`\""

agentexecdir = $(pkglibexecdir)/agents
agentexec_PROGRAMS = %D%/libjitgrind-follow.so
%C%_libjitgrind_follow_so_SOURCES = %D%/follow.c %D%/search_path.c
%C%_libjitgrind_follow_so_CPPFLAGS = $(AGENT_INCLUDES)
%C%_libjitgrind_follow_so_CFLAGS = $(AGENT_COMPILE)
%C%_libjitgrind_follow_so_LDFLAGS = $(AGENT_LINK)
%C%_libjitgrind_follow_so_LDADD = -ldl

commandmandir = $(mandir)/man1
dist_commandman_DATA = %D%/jitgrind.1

commandcompletiondir = $(datadir)/bash-completion/completions
dist_commandcompletion_DATA = %D%/completion/jitgrind
