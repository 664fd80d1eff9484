/* The tree of inlined calls in one compilation unit. */
#include "units.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"

enum {
    MAX_NESTING = 2 * JG_MAX_INLINE_DEPTH, /* a block may lie between each two calls */
    MAX_REFERENCES = 8,                    /* from a call to the declaration that has the name */
};

struct function_name {
    Dwarf_Off entry;
    const char *text;
};

static uint32_t number_of(Dwarf_Die entry, Dwarf_Half name)
{
    Dwarf_Attribute attribute;
    Dwarf_Unsigned value = 0;
    Dwarf_Signed signed_value = 0;
    Dwarf_Half form = 0;
    if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK)
        return 0;
    dwarf_whatform(attribute, &form, NULL);
    if (form == DW_FORM_implicit_const || form == DW_FORM_sdata)
        dwarf_formsdata(attribute, &signed_value, NULL);
    else
        dwarf_formudata(attribute, &value, NULL);
    dwarf_dealloc_attribute(attribute);
    return signed_value > 0 ? (uint32_t)signed_value : (uint32_t)value;
}

/* The offset of the entry that says more about this one, or 0. */
static Dwarf_Off origin_of(Dwarf_Die entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Off offset = 0;
    if (dwarf_attr(entry, DW_AT_abstract_origin, &attribute, NULL) == DW_DLV_OK ||
        dwarf_attr(entry, DW_AT_specification, &attribute, NULL) == DW_DLV_OK) {
        dwarf_global_formref(attribute, &offset, NULL);
        dwarf_dealloc_attribute(attribute);
    }
    return offset;
}

/* The linkage name tells overloads and namespaces apart, so it is preferred. */
static const char *find_name(struct unit *unit, Dwarf_Off offset)
{
    char *linkage_name = NULL;
    char *name = NULL;
    Dwarf_Die entry;
    for (int i = 0; i < MAX_REFERENCES && offset && !linkage_name &&
                    dwarf_offdie_b(unit->file->debug, offset, true, &entry, NULL) == DW_DLV_OK;
         i++) {
        if (dwarf_die_text(entry, DW_AT_linkage_name, &linkage_name, NULL) != DW_DLV_OK)
            dwarf_die_text(entry, DW_AT_MIPS_linkage_name, &linkage_name, NULL);
        if (!name)
            dwarf_diename(entry, &name, NULL);
        offset = origin_of(entry);
        dwarf_dealloc_die(entry);
    }
    const char *found = linkage_name && *linkage_name ? linkage_name : name;
    char *demangled = found ? cplus_demangle(found, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI) : NULL;
    const char *kept = source_map_keep(unit->map, demangled ? demangled : found ? found : "???");
    free(demangled);
    return kept;
}

static const char *inlinee_of(struct unit *unit, Dwarf_Die call)
{
    Dwarf_Off entry = origin_of(call);
    if (!entry)
        dwarf_dieoffset(call, &entry, NULL);
    struct jg_probe probe = jg_table_probe(&unit->function_names, jg_hash_word(entry));
    struct function_name *name;
    while ((name = jg_probe_next(&probe)))
        if (name->entry == entry)
            return name->text;
    name = jg_allocate(sizeof *name);
    *name = (struct function_name){entry, find_name(unit, entry)};
    jg_table_add(&unit->function_names, jg_hash_word(entry), name);
    return name->text;
}

/* Gives the range to the latest call. */
static void add_range(struct source_map *map, Dwarf_Addr start, Dwarf_Addr end)
{
    if (start < end)
        JG_PUSH(&map->call_spans, (struct span){start, end, (uint32_t)map->calls.count});
}

static void read_old_ranges(struct unit *unit, Dwarf_Die entry, Dwarf_Off offset)
{
    Dwarf_Ranges *ranges;
    Dwarf_Signed count;
    Dwarf_Off real_offset;
    Dwarf_Unsigned size;
    if (dwarf_get_ranges_b(unit->file->debug, offset, entry, &real_offset, &ranges, &count, &size,
                           NULL) != DW_DLV_OK)
        return;
    Dwarf_Addr base = unit->base_address;
    for (Dwarf_Signed i = 0; i < count; i++) {
        if (ranges[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = ranges[i].dwr_addr2;
        else if (ranges[i].dwr_type == DW_RANGES_ENTRY)
            add_range(unit->map, base + ranges[i].dwr_addr1, base + ranges[i].dwr_addr2);
    }
    dwarf_dealloc_ranges(unit->file->debug, ranges, count);
}

static void read_range_list(struct unit *unit, Dwarf_Attribute attribute, Dwarf_Half form,
                            Dwarf_Unsigned value)
{
    Dwarf_Rnglists_Head list;
    Dwarf_Unsigned count;
    Dwarf_Unsigned offset;
    if (dwarf_rnglists_get_rle_head(attribute, form, value, &list, &count, &offset, NULL) !=
        DW_DLV_OK)
        return;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned size;
        unsigned kind;
        Dwarf_Unsigned raw[2];
        Dwarf_Bool lacks_address = false;
        Dwarf_Unsigned start;
        Dwarf_Unsigned end;
        if (dwarf_get_rnglists_entry_fields_a(list, i, &size, &kind, &raw[0], &raw[1],
                                              &lacks_address, &start, &end, NULL) == DW_DLV_OK &&
            !lacks_address && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address &&
            kind != DW_RLE_base_addressx)
            add_range(unit->map, start, end);
    }
    dwarf_dealloc_rnglists_head(list);
}

static void read_ranges(struct unit *unit, Dwarf_Die entry, Dwarf_Attribute attribute)
{
    Dwarf_Half form = 0;
    Dwarf_Unsigned value = 0;
    dwarf_whatform(attribute, &form, NULL);
    int status = form == DW_FORM_sec_offset ? dwarf_global_formref(attribute, &value, NULL)
                                            : dwarf_formudata(attribute, &value, NULL);
    if (status == DW_DLV_OK && unit->version >= 5)
        read_range_list(unit, attribute, form, value);
    else if (status == DW_DLV_OK)
        read_old_ranges(unit, entry, value);
}

static void read_extent(struct unit *unit, Dwarf_Die entry)
{
    Dwarf_Attribute ranges;
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Half form;
    enum Dwarf_Form_Class kind;
    if (dwarf_attr(entry, DW_AT_ranges, &ranges, NULL) == DW_DLV_OK) {
        read_ranges(unit, entry, ranges);
        dwarf_dealloc_attribute(ranges);
    } else if (dwarf_lowpc(entry, &start, NULL) == DW_DLV_OK &&
               dwarf_highpc_b(entry, &end, &form, &kind, NULL) == DW_DLV_OK) {
        add_range(unit->map, start, kind == DW_FORM_CLASS_CONSTANT ? start + end : end);
    }
}

/* Returns the call that the entry's children are in. */
static uint32_t read_entry(struct unit *unit, Dwarf_Die entry, uint32_t parent)
{
    Dwarf_Half tag = 0;
    dwarf_tag(entry, &tag, NULL);
    if (tag != DW_TAG_inlined_subroutine)
        return tag == DW_TAG_subprogram ? 0 : parent;
    struct jg_inline_site site = {
        .function = inlinee_of(unit, entry),
        .call_file = unit_file_name(unit, number_of(entry, DW_AT_call_file)),
        .call_line = number_of(entry, DW_AT_call_line),
        .call_column = number_of(entry, DW_AT_call_column),
        .parent = parent,
    };
    JG_PUSH(&unit->map->calls, (struct inlined_call){.site = site});
    read_extent(unit, entry);
    return (uint32_t)unit->map->calls.count;
}

static void read_children(struct unit *unit, Dwarf_Die entry, uint32_t parent, unsigned nesting)
{
    Dwarf_Die child;
    int status = nesting < MAX_NESTING ? dwarf_child(entry, &child, NULL) : DW_DLV_NO_ENTRY;
    while (status == DW_DLV_OK) {
        Dwarf_Die done = child;
        read_children(unit, done, read_entry(unit, done, parent), nesting + 1);
        status = dwarf_siblingof_b(unit->file->debug, done, true, &child, NULL);
        dwarf_dealloc_die(done);
    }
}

void read_inlined_calls(struct unit *unit, Dwarf_Die root)
{
    read_children(unit, root, 0, 0);
    for (size_t slot = 0; slot < unit->function_names.capacity; slot++)
        jg_release(unit->function_names.items[slot]);
    jg_table_free(&unit->function_names);
}
