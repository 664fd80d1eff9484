core_sources += \
	%D%/cache.c %D%/cache.h \
	%D%/lanes.h \
	%D%/machine.c %D%/machine.h
