/* Tables in GitHub's Markdown, for comments on pull requests. */
#include <string.h>

#include "base/text.h"
#include "report/table.h"

/* For our own sentences, which may quote a path. */
static void print_prose(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~#!$@", *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

/* Only a code span is safe from links, mentions and emoji. Its fence is longer than any run of
 * backticks inside. Renderers disagree on a backslash before an escaped bar, so that one is
 * spelled out. */
static void print_code(struct table *table, FILE *out, const char *text)
{
    size_t longest = 0;
    size_t run = 0;
    for (const char *at = text; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        longest = JG_MAX(longest, run);
    }
    const char *fence = memset(arena_allocate(&table->arena, longest + 2), '`', longest + 1);
    const char *space = longest ? " " : "";
    fprintf(out, "%s%s", fence, space);
    for (; *text; text++) {
        if (text[0] == '\\' && text[1] == '|')
            fputs("\\x5c", out);
        else if (*text == '|')
            fputs("\\|", out);
        else
            fputc(*text, out);
    }
    fprintf(out, "%s%s", space, fence);
}

static void print_rows(const struct report *report, struct table *table)
{
    FILE *out = report->out;
    JG_EACH (column, &table->columns) {
        fputs("| ", out);
        print_prose(out, column->heading);
        fputc(' ', out);
    }
    fputs("|\n", out);
    for (size_t column = 0; column < table->columns.count; column++)
        fputs(table_has_text(table, column) ? "|---" : "|--:", out);
    fputs("|\n", out);
    for (size_t row = 0; row < table->rows.count; row++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            const struct cell *cell = table_cell_at(table, row, column);
            struct cell_text text = cell_to_text(&table->arena, cell, report->shows_shares);
            fputs("| ", out);
            if (cell->type == CELL_TEXT && *text.main)
                print_code(table, out, text.main);
            else
                fprintf(out, "%s%s%s", text.main, *text.share ? " " : "", text.share);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    fputc('\n', out);
}

void print_markdown_table(const struct report *report, struct table *table)
{
    if (table->title) {
        fputs("### ", report->out);
        print_prose(report->out, table->title);
        fputs("\n\n", report->out);
    }
    JG_EACH (note, &table->notes) {
        print_prose(report->out, *note);
        fputs("\n\n", report->out);
    }
    if (table->rows.count)
        print_rows(report, table);
}
