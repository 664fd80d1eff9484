# The agents that need another project's headers. Each is left out, with a note, if they are missing.
AC_DEFUN([JG_CHECK_AGENTS], [
JG_CHECK_JVMTI
JG_CHECK_LLVM
])

AC_DEFUN([JG_CHECK_JVMTI], [
AC_ARG_WITH([jdk], [AS_HELP_STRING([--with-jdk=DIR],
  [the JDK for the Java agent @<:@$JAVA_HOME, or that of javac@:>@])], [], [with_jdk=yes])
AC_MSG_CHECKING([for a JDK])
jdk=$with_jdk
AS_IF([test "$jdk" = yes],
  [jdk=${JAVA_HOME:-$(realpath -q "$(command -v javac)" | sed 's|/bin/javac$||')}])
AS_IF([test -f "$jdk/include/jvmticmlr.h"], [], [jdk=no])
AC_MSG_RESULT([$jdk])
AS_CASE([$jdk:$with_jdk],
  [no:yes | no:no], [AC_MSG_NOTICE([without the Java agent, Java code has names but no lines dnl
(Debian: default-jdk-headless)])],
  [no:*], [AC_MSG_ERROR([there is no include/jvmticmlr.h under $with_jdk])],
  [AC_SUBST([JVMTI_CPPFLAGS], ["-isystem $jdk/include -isystem $jdk/include/linux"])])
AM_CONDITIONAL([HAVE_JVMTI], [test "$jdk" != no])
])

AC_DEFUN([JG_CHECK_LLVM], [
AC_ARG_WITH([llvm], [AS_HELP_STRING([--with-llvm=LLVM-CONFIG],
  [the LLVM for --ir-lines and examples/llvm @<:@that of llvm-config@:>@])], [], [with_llvm=yes])
AS_CASE([$with_llvm],
  [yes], [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config llvm-config-14], [false])],
  [no], [LLVM_CONFIG=false],
  [LLVM_CONFIG=$with_llvm])
AC_MSG_CHECKING([for LLVM's headers])
llvm_headers=$("$LLVM_CONFIG" --includedir 2>/dev/null)
AS_IF([test -f "$llvm_headers/llvm-c/DebugInfo.h"], [], [llvm_headers=no])
AC_MSG_RESULT([$llvm_headers])
AS_CASE([$llvm_headers:$with_llvm],
  [no:yes | no:no], [AC_MSG_NOTICE([without LLVM there is no --ir-lines (Debian: llvm-14-dev)])],
  [no:*], [AC_MSG_ERROR([$with_llvm is not an llvm-config whose headers are installed])],
  [AC_SUBST([LLVM_CPPFLAGS], ["-isystem $llvm_headers"])
   AC_SUBST([LLVM_LIBS], [$("$LLVM_CONFIG" --ldflags --libs --system-libs | tr '\n' ' ')])])
AM_CONDITIONAL([HAVE_LLVM], [test "$llvm_headers" != no])
AC_CONFIG_LINKS([include/valgrind/jitgrind_llvm.h:jitgrind/agents/llvm/jitgrind_llvm.h])
])
