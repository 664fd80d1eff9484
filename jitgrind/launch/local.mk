# The jitgrind command. Each folder includes only those above it:
#   base/  strings, paths, and the scratch folder of a run
#   plan/  from the command line to the Valgrind command, with the runtime's switches
#   run/   starting that command, staying beside it, and reporting afterwards
bin_PROGRAMS += %D%/jitgrind
%C%_jitgrind_SOURCES = \
	%D%/main.c \
	%D%/control.c %D%/control.h \
	%D%/base/installation.c %D%/base/installation.h \
	%D%/base/search_path.c %D%/base/search_path.h \
	%D%/base/session.c %D%/base/session.h \
	%D%/base/support.c %D%/base/support.h \
	%D%/plan/ir_lines.c %D%/plan/ir_lines.h \
	%D%/plan/options.c %D%/plan/options.h \
	%D%/plan/plan.c %D%/plan/plan.h \
	%D%/plan/program.c %D%/plan/program.h \
	%D%/plan/runtimes.c %D%/plan/runtimes.h \
	%D%/plan/user_flags.c %D%/plan/user_flags.h \
	%D%/run/follow.h \
	%D%/run/progress.c %D%/run/progress.h \
	%D%/run/report.c %D%/run/report.h \
	%D%/run/start.c %D%/run/start.h \
	%D%/run/supervise.c %D%/run/supervise.h
%C%_jitgrind_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/%D% -I$(srcdir)/jitgrind/include \
	-isystem $(VALGRIND_INCLUDEDIR)/.. -DVALGRIND_PATH='"$(VALGRIND)"' \
	-DTOOL_FOLDER_FROM_BINDIR="\"`realpath -ms --relative-to='$(bindir)' '$(pkglibexecdir)'`\""

agentexecdir = $(pkglibexecdir)/agents
agentexec_PROGRAMS = %D%/libjitgrind-follow.so
%C%_libjitgrind_follow_so_SOURCES = %D%/run/follow.c %D%/base/search_path.c
%C%_libjitgrind_follow_so_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/%D%
%C%_libjitgrind_follow_so_CFLAGS = $(AGENT_COMPILE)
%C%_libjitgrind_follow_so_LDFLAGS = $(AGENT_LINK)
%C%_libjitgrind_follow_so_LDADD = -ldl

commandmandir = $(mandir)/man1
dist_commandman_DATA = %D%/jitgrind.1

commandcompletiondir = $(datadir)/bash-completion/completions
dist_commandcompletion_DATA = %D%/completion/jitgrind
