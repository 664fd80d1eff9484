/* Folded stacks, as flamegraph.pl, inferno and speedscope read them: "a;b;c COUNT". */
#include "export/exports.h"
#include "export/stacks.h"

static void print_stack(FILE *out, const frame_list *frames, const struct frame *frame)
{
    if (frame->parent != NO_FRAME) {
        print_stack(out, frames, &frames->items[frame->parent]);
        fputc(';', out);
    }
    for (const char *at = function_name(frame->function); *at; at++)
        fputc(*at == ';' ? ':' : *at, out);
}

void export_folded(struct job *job)
{
    frame_list frames = estimate_stacks(job);
    JG_EACH (frame, &frames) {
        int64_t count = frame->self[job_main_event(job)];
        if (count) {
            print_stack(job->report.out, &frames, frame);
            fprintf(job->report.out, " %lld\n", (long long)count);
        }
    }
    JG_VECTOR_FREE(&frames);
}
