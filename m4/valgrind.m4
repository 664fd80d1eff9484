# Finds the Valgrind to build against, and its tool folder.
AC_DEFUN([JG_CHECK_VALGRIND], [
PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19], [],
  [AC_MSG_ERROR([Valgrind 3.19 or later with its headers is needed (Debian: valgrind)])])
PKG_CHECK_VAR([VALGRIND_PREFIX], [valgrind], [prefix])
PKG_CHECK_VAR([VALGRIND_ARCH], [valgrind], [arch])
PKG_CHECK_VAR([VALGRIND_LOAD_ADDRESS], [valgrind], [valt_load_address])
PKG_CHECK_VAR([VALGRIND_INCLUDEDIR], [valgrind], [includedir])
AC_SUBST([VALGRIND], [$VALGRIND_PREFIX/bin/valgrind])
AM_CONDITIONAL([HOST_IS_AMD64], [test "$VALGRIND_ARCH" = amd64])

# valgrind.pc has no variable for the tool folder.
AC_MSG_CHECKING([for Valgrind's tool folder])
for folder in libexec lib lib64; do
  AS_IF([test -f "$VALGRIND_PREFIX/$folder/valgrind/vgpreload_core-$VALGRIND_ARCH-linux.so"],
    [VALGRIND_TOOLDIR=$VALGRIND_PREFIX/$folder/valgrind; break])
done
AC_MSG_RESULT([${VALGRIND_TOOLDIR:-not found}])
AS_IF([test -z "$VALGRIND_TOOLDIR"],
  [AC_MSG_ERROR([there is no vgpreload_core-$VALGRIND_ARCH-linux.so under $VALGRIND_PREFIX])])
AC_SUBST([VALGRIND_TOOLDIR])
])
