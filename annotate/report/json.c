/* Tables as JSON, a row at a time. docs/annotator.md gives the layout. */
#include <json.h>

#include "report/table.h"

static void print_value(FILE *out, struct json_object *value)
{
    fputs(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE), out);
    json_object_put(value);
}

static struct json_object *cell_value(struct table *table, const struct cell *cell)
{
    if (cell->type == CELL_TEXT)
        return json_object_new_string(cell->text);
    if (cell->type != CELL_PERCENT)
        return json_object_new_int64(cell->value);
    double percent = percent_of(cell->value, cell->base);
    return json_object_new_double_s(percent, arena_format(&table->arena, "%.4f", percent));
}

static struct json_object *group_in(struct json_object *row, const char *key)
{
    if (!json_object_object_get(row, key))
        json_object_object_add(row, key, json_object_new_object());
    return json_object_object_get(row, key);
}

static struct json_object *row_value(struct table *table, size_t row)
{
    struct json_object *value = json_object_new_object();

    for (size_t index = 0; index < table->columns.count; index++) {
        const struct column *column = &table->columns.items[index];
        const struct cell *cell = table_cell_at(table, row, index);
        if (cell->type == CELL_EMPTY || cell->type == CELL_NO_COST)
            continue;
        json_object_object_add(column->is_event ? group_in(value, "costs") : value, column->key,
                               cell_value(table, cell));
        if (column->is_event && cell->type == CELL_CHANGE)
            json_object_object_add(group_in(value, "old_costs"), column->key,
                                   json_object_new_int64(cell->base));
    }
    return value;
}

void print_json_table(const struct report *report, struct table *table)
{
    FILE *out = report->out;
    struct json_object *notes = json_object_new_array();
    JG_EACH (note, &table->notes)
        json_object_array_add(notes, json_object_new_string(*note));
    fprintf(out, "{\"table\":\"%s\",\"title\":", table->key);
    print_value(out, json_object_new_string(table->title ? table->title : ""));
    if (table->subject) {
        fputs(",\"subject\":", out);
        print_value(out, json_object_new_string(table->subject));
    }
    fputs(",\"notes\":", out);
    print_value(out, notes);
    fputs(",\"rows\":[", out);
    for (size_t row = 0; row < table->rows.count; row++) {
        fputs(row ? ",\n" : "\n", out);
        print_value(out, row_value(table, row));
    }
    fputs("]}", out);
}
