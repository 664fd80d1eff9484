# JG_MISSING(WHAT, PACKAGE) notes a required part, so that one run of configure names them all.
AC_DEFUN([JG_MISSING], [missing_parts="$missing_parts
  $1 (Debian: $2)"])

AC_DEFUN([JG_STOP_IF_MISSING], [
AS_IF([test -n "$missing_parts"], [AC_MSG_ERROR([jitgrind needs:$missing_parts])])
])
