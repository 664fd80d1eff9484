formats_test_support = \
	tests/support/code_recorder.c tests/support/code_recorder.h \
	tests/support/emitters.c tests/support/emitters.h \
	tests/support/fake_client.c tests/support/fake_client.h
tests_libcore_a_SOURCES += $(formats_test_support)
