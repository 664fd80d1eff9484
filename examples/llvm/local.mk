# Built on request: LLVM's C++ headers are slow to compile, and change with each version.
EXTRA_DIST += %D%/collatz.ll

if HAVE_LLVM
EXTRA_PROGRAMS += %D%/embed
CLEANFILES += %D%/embed
%C%_embed_SOURCES = %D%/embed.cc
%C%_embed_CPPFLAGS = -Iinclude -I$(VALGRIND_INCLUDEDIR)/.. $(LLVM_CPPFLAGS)
%C%_embed_CXXFLAGS = -std=gnu++17 -gdwarf-4 -fno-rtti -Wall -Wextra $(WERROR)
%C%_embed_LDADD = $(LLVM_LIBS)
endif
