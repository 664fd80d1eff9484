# What only the tests need. Without it the product still builds.
AC_DEFUN([JG_CHECK_TESTS], [
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_NOTICE([make check needs cmocka (Debian: libcmocka-dev)])])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest], [pytest])
])
