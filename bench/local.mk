EXTRA_DIST += %D%/programs %D%/measure.py %D%/report.py %D%/run.py %D%/scale.py %D%/speed.py \
	%D%/workloads.py

bench: stage
	@CC="$(CC)" CXX="$(CXX)" $(PYTHON) -B $(srcdir)/bench/run.py --valgrind=$(VALGRIND) \
		--prefix=$(STAGE) $(BENCH_FLAGS)
.PHONY: bench
