# The core again, built natively under the sanitizers, for the unit tests.
check_LIBRARIES += tests/libcore.a
tests_libcore_a_SOURCES = $(core_sources) \
	tests/support/native_host.c tests/support/native_host.h tests/support/unit.h
tests_libcore_a_CFLAGS = $(UNIT_CFLAGS)

UNIT_CFLAGS = $(AM_CFLAGS) $(SANITIZERS) $(CORE_INCLUDES) -I$(srcdir)/tests/support $(CMOCKA_CFLAGS)
UNIT_LIBS = tests/libcore.a $(CMOCKA_LIBS)

include tests/unit/core.mk
include tests/unit/model.mk
include tests/unit/formats.mk
include tests/unit/fast.mk
include tests/unit/schedule.mk
include tests/unit/bench.mk
include tests/fuzz/local.mk

check_PROGRAMS += $(unit_tests)

# The tool as a Valgrind of the future might make it: with another version, and no wrap in effect.
if HOST_IS_AMD64
unwrapped_tool = tests/unwrapped/jitgrind-amd64-linux
check_PROGRAMS += $(unwrapped_tool)
tests_unwrapped_jitgrind_amd64_linux_SOURCES = jitgrind/tool/valgrind/wraps.c
tests_unwrapped_jitgrind_amd64_linux_CFLAGS = $(jitgrind_tool_jitgrind_amd64_linux_CFLAGS) \
	-DJG_VALGRIND_VERSION=499
tests_unwrapped_jitgrind_amd64_linux_LDFLAGS = $(TOOL_LAYOUT) \
	$(foreach name,$(TOOL_WRAPS) $(TOOL_AMD64_WRAPS), \
		-Wl,--undefined=$(name),--defsym=__real_$(name)=$(name))
tests_unwrapped_jitgrind_amd64_linux_DEPENDENCIES = \
	$(filter-out %-wraps.o,$(jitgrind_tool_jitgrind_amd64_linux_OBJECTS))
tests_unwrapped_jitgrind_amd64_linux_LDADD = $(tests_unwrapped_jitgrind_amd64_linux_DEPENDENCIES) \
	$(call tool_libraries,amd64)
$(tests_unwrapped_jitgrind_amd64_linux_OBJECTS): override CFLAGS += $(FREESTANDING)
endif

EXTRA_DIST += tests/clients tests/formats tests/system

# The system tests use the product as a user does: installed, here under build/stage.
STAGE = $(abs_builddir)/stage
CLIENT_CC = $(CC)
CLIENT_CXX = $(CXX)

# Whatever folders configure was given, a test must install nothing outside its own prefix.
UNDER_PREFIX = DESTDIR= VALGRIND_LINK=no 'exec_prefix=$${prefix}' 'bindir=$${prefix}/bin' \
	'libexecdir=$${prefix}/libexec' 'includedir=$${prefix}/include' \
	'datarootdir=$${prefix}/share' 'datadir=$${datarootdir}' 'mandir=$${datarootdir}/man' \
	'docdir=$${datarootdir}/doc/jitgrind'
export UNDER_PREFIX

stage: all
	$(AM_V_GEN)$(MAKE) -s install prefix=$(STAGE) $(UNDER_PREFIX) >/dev/null

clean-local: clean-fuzz
	rm -rf stage .mypy_cache

check-programs: $(check_PROGRAMS)

check-unit: $(unit_tests)
	@for test in $(unit_tests); do ./$$test || exit; done

check-system: stage $(unwrapped_tool)
	JITGRIND_PREFIX=$(STAGE) JITGRIND_BUILD=$(abs_builddir) VALGRIND=$(VALGRIND) \
		CC="$(CLIENT_CC)" CXX="$(CLIENT_CXX)" PYTHONDONTWRITEBYTECODE=1 \
		$(PYTEST) -p no:cacheprovider -q -rs $(srcdir)/tests/system $(PYTEST_FLAGS)

check-local: check-unit check-system
.PHONY: stage check-programs check-unit check-system
