# What only the tests need. Without it the product still builds.
AC_DEFUN([JG_CHECK_TESTS], [
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_NOTICE([make check needs cmocka (Debian: libcmocka-dev)])])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest], [pytest])
# The system's own first: that is the one whose packages ./bootstrap installs.
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])
])
