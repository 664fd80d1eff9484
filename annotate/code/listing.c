#include "code/listing.h"

#include "support/messages.h"
#include "support/printable.h"

const struct binary *job_binary(struct job *job, const struct object *object)
{
    size_t known = job->binaries.all.count;
    struct binary *binary =
        records_get(&job->binaries, &job->profile.arena, &object, sizeof(void *), sizeof *binary);
    if (job->binaries.all.count > known)
        binary_open(&job->profile, binary);
    return binary;
}

const struct site *job_sites(struct job *job, const struct function *function)
{
    if (!job->first_sites)
        job->first_sites = profile_sites_by_function(&job->profile);
    return job->first_sites[function->index];
}

void job_require_addresses(const struct job *job)
{
    if (!job->profile.has_addresses)
        fail("this view needs instruction addresses: profile again with --dump-instr=yes");
}

void job_require_jumps(const struct job *job)
{
    if (!job->profile.has_addresses || !job->profile.has_jumps)
        fail(
            "this view needs jump counts: profile again with --dump-instr=yes --collect-jumps=yes");
}

static void add_site(struct job *job, struct listing *listing, const struct site *site)
{
    if (!listing->instructions.count ||
        JG_LAST(&listing->instructions).address != site->key.address)
        JG_PUSH(
            &listing->instructions,
            (struct instruction){
                .address = site->key.address,
                .line = site->key.line,
                .decoded = {.mnemonic = "(no code)", .operands = ""},
                .cost = arena_allocate(&listing->arena, job->profile.cost_length * sizeof(int64_t)),
                .first_transfer = listing->transfers.count,
            });
    struct instruction *instruction = &JG_LAST(&listing->instructions);
    add_cost(&job->profile, instruction->cost, site->cost);
    if (!instruction->line.number)
        instruction->line = site->key.line;
    for (const struct transfer *transfer = site->transfers; transfer; transfer = transfer->next) {
        JG_PUSH(&listing->transfers, transfer);
        instruction->transfer_count++;
        *(transfer->key.callee ? &instruction->calls : &instruction->taken) += transfer->count;
    }
}

static void decode(struct listing *listing)
{
    const struct binary *binary = listing->binary;
    struct machine *machine = machine_get(binary->machine);
    listing->problem = binary->problem;
    if (!listing->problem && !machine)
        listing->problem = "there is no disassembler for its architecture";
    if (listing->problem)
        return;
    JG_EACH (instruction, &listing->instructions) {
        size_t size;
        const uint8_t *bytes = binary_code(binary, instruction->address, &size);
        if (bytes)
            instruction->decoded =
                machine_decode(machine, &listing->arena, bytes, size,
                               binary_client_address(binary, instruction->address));
    }
}

static void mark_targets(struct listing *listing)
{
    JG_EACH (transfer, &listing->transfers) {
        const struct transfer_key *key = &(*transfer)->key;
        struct instruction *target = key->callee ? NULL : listing_find(listing, key->target);
        if (target)
            target->is_target = true;
    }
}

/* The cost of a skipped PLT stub goes to the instruction that called it, whose Ir is then too high,
 * and a lazily bound call enters two functions. What ran just before it knows better. */
static int64_t executions_of_call(const struct listing *listing, const struct instruction *call)
{
    const struct instruction *before = call > listing->instructions.items ? call - 1 : NULL;
    if (before && !call->is_target && listing_runs_on(listing, before) &&
        before->decoded.flow != FLOW_JUMP && before->decoded.flow != FLOW_RETURN &&
        before->executions > before->taken)
        return JG_MIN(call->calls, before->executions - before->taken);
    return call->calls;
}

static void count_executions(const struct job *job, struct listing *listing)
{
    int executed = profile_event(&job->profile, "Ir");
    JG_EACH (instruction, &listing->instructions) {
        enum flow *flow = &instruction->decoded.flow;
        instruction->executions = instruction->cost[executed < 0 ? 0 : executed];
        if (*flow == FLOW_NEXT && instruction->taken)
            *flow = FLOW_BRANCH; /* a `rep` prefix, or code that could not be read */
        if (instruction->calls && (*flow == FLOW_CALL || *flow == FLOW_JUMP) && !instruction->taken)
            instruction->executions =
                JG_MIN(instruction->executions, executions_of_call(listing, instruction));
        if (*flow == FLOW_BRANCH || *flow == FLOW_JUMP)
            instruction->taken =
                JG_MIN(instruction->taken + instruction->calls, instruction->executions);
    }
}

static int compare_sites(const void *left_item, const void *right_item)
{
    const struct site_key *left = *(const struct site_key *const *)left_item;
    const struct site_key *right = *(const struct site_key *const *)right_item;
    if (left->object == right->object)
        return JG_ORDER(left->address, right->address);
    int order = strcmp(left->object->path, right->object->path);
    return order ? order : JG_ORDER((uintptr_t)left->object, (uintptr_t)right->object);
}

void visit_listings(struct job *job, const struct function *function, listing_visitor *visit,
                    void *context)
{
    JG_VECTOR(const struct site *) sites = {0};
    for (const struct site *site = job_sites(job, function); site; site = site->next_in_function)
        JG_PUSH(&sites, site);
    JG_SORT(&sites, compare_sites);
    for (size_t index = 0; index < sites.count;) {
        const struct object *object = sites.items[index]->key.object;
        struct listing listing = {.function = function, .binary = job_binary(job, object)};
        while (index < sites.count && sites.items[index]->key.object == object)
            add_site(job, &listing, sites.items[index++]);
        decode(&listing);
        mark_targets(&listing);
        count_executions(job, &listing);
        visit(job, &listing, context);
        JG_VECTOR_FREE(&listing.instructions);
        JG_VECTOR_FREE(&listing.transfers);
        arena_free(&listing.arena);
    }
    JG_VECTOR_FREE(&sites);
}

void visit_all_listings(struct job *job, listing_visitor *visit, void *context)
{
    const struct function *function;
    EACH_RECORD (function, &job->profile.functions)
        if (job_wants(job, function))
            visit_listings(job, function, visit, context);
}

void visit_chosen_listings(struct job *job, listing_visitor *visit, void *context)
{
    ranking functions = job_functions_in_detail(job);
    JG_EACH (row, &functions)
        visit_listings(job, row->item, visit, context);
    JG_VECTOR_FREE(&functions);
}

struct instruction *listing_find(const struct listing *listing, uint64_t address)
{
    struct instruction *all = listing->instructions.items;
    size_t count = count_up_to(all, listing->instructions.count, sizeof *all, first_word, address);
    return count && all[count - 1].address == address ? &all[count - 1] : NULL;
}

bool listing_runs_on(const struct listing *listing, const struct instruction *instruction)
{
    size_t size = instruction->decoded.size;
    return instruction != &JG_LAST(&listing->instructions) &&
           (!size || instruction->address + size == instruction[1].address);
}

const char *address_text(struct arena *arena, const struct listing *listing, uint64_t address)
{
    return arena_format(arena, "0x%llx",
                        (unsigned long long)binary_client_address(listing->binary, address));
}

const char *instruction_text(struct arena *arena, const struct instruction *instruction)
{
    const struct decoded *decoded = &instruction->decoded;
    return arena_format(arena, "%s%s%s", decoded->mnemonic, *decoded->operands ? " " : "",
                        decoded->operands);
}

const char *place_text(struct arena *arena, const struct name *file, uint64_t line)
{
    const char *slash = strrchr(file->text, '/');
    if (!line && is_unknown(file))
        return NULL;
    return arena_format(arena, "%s:%llu", slash ? slash + 1 : file->text, (unsigned long long)line);
}

struct table listing_table(const struct job *job, const struct listing *listing, const char *key,
                           const char *title)
{
    const struct object *object = listing->binary->object;
    struct table table = {.key = key, .subject = function_name(listing->function)};
    table.title = arena_format(&table.arena, "%s: %s", title, table.subject);
    if (listing->problem)
        table_note(&table, "The code cannot be shown. %s.", listing->problem);
    else if (listing->binary->is_newer)
        table_note(&table, "%s is newer than the profile: this may not be the code that ran.",
                   object->path);
    else if (!object->key.image_of || job->profile.inputs.count > 1)
        table_note(&table, "In %s.", object->path);
    return table;
}
