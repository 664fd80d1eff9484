tool_sources += \
	%D%/channel_files.c \
	%D%/channel_gdb.c \
	%D%/channel_lines.c \
	%D%/channel_parts.h \
	%D%/channels.c %D%/channels.h \
	%D%/client_memory.c %D%/client_memory.h \
	%D%/followed_file.c %D%/followed_file.h \
	%D%/hidden_process.c %D%/hidden_process.h \
	%D%/system_call.h
