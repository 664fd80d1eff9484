EXTRA_DIST += %D%/fidelity.py
EXTRA_PROGRAMS += %D%/kernels/kernels
CLEANFILES += %D%/kernels/kernels
%C%_kernels_kernels_SOURCES = %D%/kernels/branches.c %D%/kernels/code.c %D%/kernels/kernels.h \
	%D%/kernels/main.c %D%/kernels/memory.c
# Scalar loops, so that every compiler builds much the same kernels.
%C%_kernels_kernels_CFLAGS = $(AM_CFLAGS) $(CLIENT_INCLUDES) -gdwarf-4 -fno-tree-vectorize

bench-fidelity: stage
	@$(MAKE) -s %D%/kernels/kernels
	@$(PYTHON) -B $(srcdir)/%D%/fidelity.py --valgrind=$(VALGRIND) --prefix=$(STAGE) \
		--program=$(abs_builddir)/%D%/kernels/kernels
.PHONY: bench-fidelity
