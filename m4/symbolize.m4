# What the symbolizer links: libelf, libdwarf and libiberty's demangler.
AC_DEFUN([JG_CHECK_SYMBOLIZE], [
PKG_CHECK_MODULES([LIBELF], [libelf], [], [JG_MISSING([libelf], [libelf-dev])])

# libdwarf 20210528 has no .pc file, and keeps its headers in a folder of their own.
PKG_CHECK_MODULES([LIBDWARF], [libdwarf >= 2], [
  # The tool runs the symbolizer without an environment, so LD_LIBRARY_PATH would not help it.
  for flag in $($PKG_CONFIG --libs-only-L libdwarf); do
    LIBDWARF_LIBS="$LIBDWARF_LIBS -Wl,-rpath,${flag#-L}"
  done
], [
  LIBDWARF_LIBS=
  AC_CHECK_HEADER([libdwarf/libdwarf.h],
    [AC_CHECK_LIB([dwarf], [dwarf_ranges_dealloc], [LIBDWARF_LIBS=-ldwarf])])
  AS_IF([test -z "$LIBDWARF_LIBS"], [JG_MISSING([libdwarf 20210528 or 2.x], [libdwarf-dev])])
  LIBDWARF_CFLAGS=-DJG_OLD_LIBDWARF
])

AC_CHECK_LIB([iberty], [cplus_demangle], [:], [JG_MISSING([libiberty], [libiberty-dev])])

AC_SUBST([SYMBOLIZE_CFLAGS], ["$LIBDWARF_CFLAGS $LIBELF_CFLAGS"])
AC_SUBST([SYMBOLIZE_LIBS], ["$LIBDWARF_LIBS $LIBELF_LIBS -liberty"])
])
