#include "code/source.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "support/printable.h"

struct found {
    const char *path; /* NULL if there is none */
    struct stat status;
};

/* A profile can name anything, and a device or a pipe might never end. */
static bool try_path(struct found *found, const char *path)
{
    if (stat(path, &found->status) == 0 && S_ISREG(found->status.st_mode))
        found->path = path;
    return found->path;
}

/* Tries ever shorter tails of the name, as the tree may have been built elsewhere. */
static bool try_folder(struct found *found, struct arena *arena, const char *folder,
                       const char *name)
{
    for (const char *tail = name; tail; tail = strchr(tail + 1, '/'))
        if (try_path(found, arena_format(arena, "%s/%s", folder, tail + (*tail == '/'))))
            return true;
    return false;
}

static struct found find(struct job *job, const struct name *name)
{
    struct arena *arena = &job->profile.arena;
    struct found found = {0};
    if (name->length >= PATH_MAX || try_path(&found, name->raw))
        return found;
    JG_EACH (folder, &job->options.includes)
        if (try_folder(&found, arena, *folder, name->raw))
            return found;
    JG_EACH (input, &job->profile.inputs)
        if (try_path(&found, arena_format(arena, "%s%s", (*input)->folder, name->raw)))
            break;
    return found;
}

/* Returns NULL, or the problem. */
static const char *read_whole(struct arena *arena, const struct found *found, char **bytes)
{
    if (!found->path)
        return "not found";
    if (found->status.st_size > MAX_SOURCE_SIZE)
        return "larger than the limit of 256 MiB";
    FILE *file = fopen(found->path, "rb");
    if (!file)
        return arena_format(arena, "%s", strerror(errno));
    size_t size = (size_t)found->status.st_size;
    *bytes = arena_allocate(arena, size + 1);
    bool is_whole = fread(*bytes, 1, size, file) == size;
    fclose(file);
    return is_whole ? NULL : "cannot be read";
}

static bool differs(struct job *job, const struct name *other, const char *bytes, size_t size)
{
    struct found found = find(job, other);
    char *other_bytes = NULL;
    return !read_whole(&job->profile.arena, &found, &other_bytes) && other_bytes &&
           ((size_t)found.status.st_size != size || memcmp(bytes, other_bytes, size) != 0);
}

/* Lines end as compilers see it: at LF, CRLF or a lone CR. */
static bool ends_line(const char *bytes, size_t at, size_t size)
{
    return bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n') || at + 1 == size;
}

static void index_lines(struct arena *arena, struct source *source, size_t size)
{
    for (size_t at = 0; at < size; at++)
        source->line_count += ends_line(source->bytes, at, size);
    size_t *next = source->line_starts =
        arena_allocate(arena, (source->line_count + 1) * sizeof *next);
    *next++ = jg_text_after(source->bytes, "\xef\xbb\xbf") ? 3 : 0;
    for (size_t at = 0; at < size; at++)
        if (ends_line(source->bytes, at, size))
            *next++ = at + 1;
}

static void load(struct job *job, struct source *source)
{
    const struct file *file = source->file;
    struct found found = find(job, file->path);
    size_t size = (size_t)found.status.st_size;
    char *bytes = NULL;
    source->problem = read_whole(&job->profile.arena, &found, &bytes);
    if (source->problem || !bytes)
        return;
    if (file->other_path && differs(job, file->other_path, bytes, size)) {
        source->problem = "its name was given to files that differ";
        return;
    }
    source->bytes = bytes;
    index_lines(&job->profile.arena, source, size);
    JG_EACH (input, &job->profile.inputs)
        source->is_newer |= (*input)->modified && found.status.st_mtime > (*input)->modified;
}

const struct source *source_of(struct job *job, const struct file *file)
{
    struct source *source =
        records_get(&job->source_texts, &job->profile.arena, &file, sizeof(void *), sizeof *source);
    if (is_unknown(file->name))
        source->problem = "unknown";
    if (!source->problem && !source->bytes)
        load(job, source);
    return source;
}

const char *source_line(const struct source *source, uint64_t number, struct arena *arena)
{
    if (!number || number > source->line_count)
        return NULL;
    const char *start = source->bytes + source->line_starts[number - 1];
    const char *end = source->bytes + source->line_starts[number];
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    return printable_line(arena, start, (size_t)(end - start));
}
