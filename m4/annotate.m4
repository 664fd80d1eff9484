# The libraries of jg_annotate.
AC_DEFUN([JG_CHECK_ANNOTATE], [
PKG_CHECK_MODULES([CAPSTONE], [capstone >= 4], [],
  [JG_MISSING([Capstone 4 or later], [libcapstone-dev])])
PKG_CHECK_MODULES([JSON_C], [json-c >= 0.15], [],
  [JG_MISSING([json-c 0.15 or later], [libjson-c-dev])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [JG_MISSING([zlib], [zlib1g-dev])])
# Their headers are not ours to warn about.
AC_SUBST([ANNOTATE_CFLAGS],
  [$(echo " $CAPSTONE_CFLAGS $JSON_C_CFLAGS $LIBELF_CFLAGS $ZLIB_CFLAGS" | sed 's/ -I/ -isystem /g')])
AC_SUBST([ANNOTATE_LIBS], ["$CAPSTONE_LIBS $JSON_C_LIBS $LIBELF_LIBS $ZLIB_LIBS"])
])
