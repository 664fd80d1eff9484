#include "units.h"

static void read_file_names(struct unit *unit, Dwarf_Die root, Dwarf_Unsigned table_version)
{
    char **names;
    Dwarf_Signed count;
    if (table_version < 5)
        JG_PUSH(&unit->file_names, ""); /* these count from 1 */
    if (dwarf_srcfiles(root, &names, &count, NULL) != DW_DLV_OK)
        return;
    for (Dwarf_Signed i = 0; i < count; i++)
        JG_PUSH(&unit->file_names, source_map_keep(unit->map, names[i]));
}

static struct position position_of(const struct unit *unit, Dwarf_Line row)
{
    Dwarf_Unsigned file = 0;
    Dwarf_Unsigned line = 0;
    Dwarf_Unsigned column = 0;
    dwarf_line_srcfileno(row, &file, NULL);
    dwarf_lineno(row, &line, NULL);
    dwarf_lineoff_b(row, &column, NULL);
    const char *name = unit_file_name(unit, file);
    if (!*name || line > INT32_MAX)
        return (struct position){"", 0, 0};
    return (struct position){name, (uint32_t)line, (uint32_t)column};
}

/* libdwarf 20210528 takes the start of an epilogue for the end of a sequence. */
static bool ends_sequence(Dwarf_Line row)
{
    Dwarf_Bool is_end = false;
    Dwarf_Bool ends_prologue;
    Dwarf_Bool starts_epilogue = false;
    Dwarf_Unsigned instruction_set;
    Dwarf_Unsigned discriminator;
    dwarf_lineendsequence(row, &is_end, NULL);
    dwarf_prologue_end_etc(row, &ends_prologue, &starts_epilogue, &instruction_set, &discriminator,
                           NULL);
    return is_end && !starts_epilogue;
}

static void read_rows(struct unit *unit, Dwarf_Line_Context table)
{
    struct source_map *map = unit->map;
    Dwarf_Line *rows;
    Dwarf_Signed count;
    if (dwarf_srclines_from_linecontext(table, &rows, &count, NULL) != DW_DLV_OK)
        return;
    for (Dwarf_Signed i = 0; i + 1 < count; i++) {
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        dwarf_lineaddr(rows[i], &start, NULL);
        dwarf_lineaddr(rows[i + 1], &end, NULL);
        if (end <= start || ends_sequence(rows[i]))
            continue;
        JG_PUSH(&map->positions, position_of(unit, rows[i]));
        JG_PUSH(&map->position_spans, (struct span){start, end, (uint32_t)map->positions.count});
    }
}

static void read_unit(struct unit *unit, Dwarf_Die root)
{
    Dwarf_Unsigned table_version;
    Dwarf_Small table_count;
    Dwarf_Line_Context table;
    if (dwarf_srclines_b(root, &table_version, &table_count, &table, NULL) != DW_DLV_OK)
        return;
    read_file_names(unit, root, table_version);
    read_rows(unit, table);
    dwarf_srclines_dealloc_b(table);
    dwarf_lowpc(root, &unit->base_address, NULL);
    read_inlined_calls(unit, root);
    JG_VECTOR_FREE(&unit->file_names);
}

void read_units(struct dwarf_file *file, struct source_map *map)
{
    Dwarf_Half version;
    Dwarf_Unsigned next;
    while (dwarf_next_cu_header_d(file->debug, true, NULL, &version, NULL, NULL, NULL, NULL, NULL,
                                  NULL, &next, NULL, NULL) == DW_DLV_OK) {
        struct unit unit = {.file = file, .map = map, .version = version};
        Dwarf_Die root;
        if (dwarf_siblingof_b(file->debug, NULL, true, &root, NULL) == DW_DLV_OK) {
            read_unit(&unit, root);
            dwarf_dealloc_die(root);
        }
    }
}
