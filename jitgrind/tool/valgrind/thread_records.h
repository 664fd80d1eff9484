/* Valgrind fills in a record of 7 KB for each of --max-threads before the client starts. The tool
 * hides those that are not needed yet, so that they take no memory and no loop visits them. So
 * VG_N_THREADS is the limit only until the first system call, and once the limit is reached. */
#ifndef JG_TOOL_VALGRIND_THREAD_RECORDS_H
#define JG_TOOL_VALGRIND_THREAD_RECORDS_H

/* Leaves room for one more thread, up to the limit. Due before each system call. */
void jg_fit_thread_records(void);

#endif
