/* What a profile says of a Java method. */
#ifndef JG_AGENTS_JVMTI_METHOD_H
#define JG_AGENTS_JVMTI_METHOD_H

#include <jvmti.h>
#include <stdint.h>

struct method {
    jmethodID id;
    char *class_name; /* java.lang.String */
    char *name;       /* java.lang.String.indexOf(int, int) */
    char *file;       /* java/lang/String.java, or NULL */
    jvmtiLineNumberEntry *lines;
    jint line_count;
};

/* Asks the VM once for each method. A zeroed `cache` is empty; the result lives as long as it. */
const struct method *method_find(void **cache, jvmtiEnv *jvmti, jmethodID id);
void method_cache_free(void *cache);

/* The line of a bytecode index, or 0. */
uint32_t method_line(const struct method *method, jlocation index);

#endif
