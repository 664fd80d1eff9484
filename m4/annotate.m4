# The libraries of jg_annotate.
AC_DEFUN([JG_CHECK_ANNOTATE], [
PKG_CHECK_MODULES([ANNOTATE], [capstone >= 4 json-c >= 0.15 libelf zlib], [],
  [AC_MSG_ERROR([jg_annotate needs Capstone, json-c, libelf and zlib
(Debian: libcapstone-dev libjson-c-dev libelf-dev zlib1g-dev)])])
# Their headers are not ours to warn about.
ANNOTATE_CFLAGS=$(echo " $ANNOTATE_CFLAGS" | sed 's/ -I/ -isystem /g')
])
