# What the symbolizer links: libelf, libdwarf and libiberty's demangler.
AC_DEFUN([JG_CHECK_SYMBOLIZE], [
PKG_CHECK_MODULES([LIBELF], [libelf], [],
  [AC_MSG_ERROR([libelf is needed (Debian: libelf-dev)])])

# libdwarf 20210528 has no .pc file, and keeps its headers in a folder of their own.
PKG_CHECK_MODULES([LIBDWARF], [libdwarf >= 2], [
  # The tool runs the symbolizer without an environment, so LD_LIBRARY_PATH would not help it.
  for flag in $($PKG_CONFIG --libs-only-L libdwarf); do
    LIBDWARF_LIBS="$LIBDWARF_LIBS -Wl,-rpath,${flag#-L}"
  done
], [
  AC_CHECK_HEADER([libdwarf/libdwarf.h], [],
    [AC_MSG_ERROR([libdwarf 20210528 or 2.x is needed (Debian: libdwarf-dev)])])
  AC_CHECK_LIB([dwarf], [dwarf_ranges_dealloc], [LIBDWARF_LIBS=-ldwarf],
    [AC_MSG_ERROR([this libdwarf is neither 20210528 nor 2.x])])
  LIBDWARF_CFLAGS=-DJG_OLD_LIBDWARF
])

AC_CHECK_LIB([iberty], [cplus_demangle], [:],
  [AC_MSG_ERROR([libiberty is needed (Debian: libiberty-dev)])])

AC_SUBST([SYMBOLIZE_CFLAGS], ["$LIBDWARF_CFLAGS $LIBELF_CFLAGS"])
AC_SUBST([SYMBOLIZE_LIBS], ["$LIBDWARF_LIBS $LIBELF_LIBS -liberty"])
])
