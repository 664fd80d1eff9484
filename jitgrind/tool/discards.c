#include "tool/discards.h"

#include "pub_tool_tooliface.h"

#include "tool/compiler.h"
#include "tool/page_guards.h"
#include "tool/valgrind_private.h"

/* Valgrind keeps its translations in this many lists, by these bits of their addresses. */
enum {
    LIST_COUNT = 1 << 9,
    LIST_STRIDE = 1 << 13,
    ALIAS_SPAN = LIST_COUNT * LIST_STRIDE,
};

static struct {
    UInt count;
    Addr pending; /* or 0 */
} aliases;

static struct {
    bool is_running;
    bool wants_discard;
} client;

/* Aliases take turns among the lists. They lie in the tool itself, whose only client code is a few
 * trampolines. */
Addr jg_alias_translation(void)
{
    Addr base = (Addr)jg_alias_translation / ALIAS_SPAN * ALIAS_SPAN;
    UInt number = aliases.count++ % ALIAS_SPAN;
    aliases.pending = base + (Addr)(number % LIST_COUNT) * LIST_STRIDE + number / LIST_COUNT;
    return aliases.pending;
}

/* Chasing is off, so VEX leaves room for another extent. */
static VexGuestExtents with_alias(const VexGuestExtents *extents)
{
    VexGuestExtents result = *extents;
    if (aliases.pending) {
        result.base[result.n_used] = aliases.pending;
        result.len[result.n_used++] = 1;
    }
    aliases.pending = 0;
    return result;
}

void jg_discard_translations(void)
{
    client.wants_discard = client.is_running;
    if (!client.is_running)
        VG_(discard_translations)(0, JG_ALL_CODE_SIZE, "jitgrind");
}

void jg_discards_note_running(void)
{
    client.is_running = true;
}

static void stop_client_code(ThreadId thread, ULong blocks)
{
    (void)thread, (void)blocks;
    client.is_running = false;
    if (client.wants_discard || jg_compiler_wants_fresh_start())
        jg_discard_translations();
}

static void translation_discarded(Addr entry, VexGuestExtents extents)
{
    (void)extents;
    jg_compiler_note_discard(entry);
}

void jg_discards_register(void)
{
    VG_(needs_superblock_discards)(translation_discarded);
    VG_(track_stop_client_code)(stop_client_code);
}

/* The linker sends Valgrind's calls to the __wrap functions. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(VG_(discard_translations)) __real_vgPlain_discard_translations,
    __wrap_vgPlain_discard_translations;
__typeof__(VG_(add_to_transtab)) __real_vgPlain_add_to_transtab, __wrap_vgPlain_add_to_transtab;
__typeof__(VG_(add_to_unredir_transtab)) __real_vgPlain_add_to_unredir_transtab,
    __wrap_vgPlain_add_to_unredir_transtab;

void __wrap_vgPlain_discard_translations(Addr start, ULong size, const HChar *who)
{
    if (!jg_guards_make_discard_needless(start, size, who))
        __real_vgPlain_discard_translations(start, size, who);
    if (!start && size == JG_ALL_CODE_SIZE)
        jg_compiler_start_afresh();
}

void __wrap_vgPlain_add_to_transtab(const VexGuestExtents *extents, Addr entry, Addr code,
                                    UInt size, Bool checks_itself, Int counter_offset,
                                    UInt instruction_count)
{
    VexGuestExtents all = with_alias(extents);
    jg_compiler_note_translation();
    __real_vgPlain_add_to_transtab(&all, entry, code, size, checks_itself, counter_offset,
                                   instruction_count);
}

void __wrap_vgPlain_add_to_unredir_transtab(const VexGuestExtents *extents, Addr entry, Addr code,
                                            UInt size)
{
    VexGuestExtents all = with_alias(extents);
    __real_vgPlain_add_to_unredir_transtab(&all, entry, code, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
