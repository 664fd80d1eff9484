AC_INIT([jitgrind], [1.0.0])
AC_CONFIG_SRCDIR([jitgrind/include/jitgrind.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_RANLIB
AM_PROG_AR
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

JG_CHECK_VALGRIND
JG_CHECK_SYMBOLIZE
JG_CHECK_ANNOTATE
JG_STOP_IF_MISSING
JG_EXAMINE_VALGRIND
JG_CHECK_AGENTS
JG_CHECK_TESTS

# Programs in the tree include the header by the name that it has once installed.
AC_CONFIG_LINKS([include/valgrind/jitgrind.h:jitgrind/include/jitgrind.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
