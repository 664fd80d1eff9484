core_sources += \
	%D%/image.c %D%/image.h \
	%D%/image_facts.c %D%/image_facts.h
