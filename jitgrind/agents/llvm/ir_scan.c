#include "ir_scan.h"

#include <ctype.h>
#include <stdbool.h>

#include "agent.h"

static const struct {
    const char *word;
    LLVMOpcode opcode;
} keywords[] = {
    {"define", IR_DEFINITION},
    /* clang-format off */
    {"ret", LLVMRet}, {"br", LLVMBr}, {"switch", LLVMSwitch}, {"indirectbr", LLVMIndirectBr},
    {"invoke", LLVMInvoke}, {"unreachable", LLVMUnreachable}, {"callbr", LLVMCallBr},
    {"fneg", LLVMFNeg}, {"add", LLVMAdd}, {"fadd", LLVMFAdd}, {"sub", LLVMSub}, {"fsub", LLVMFSub},
    {"mul", LLVMMul}, {"fmul", LLVMFMul}, {"udiv", LLVMUDiv}, {"sdiv", LLVMSDiv},
    {"fdiv", LLVMFDiv}, {"urem", LLVMURem}, {"srem", LLVMSRem}, {"frem", LLVMFRem},
    {"shl", LLVMShl}, {"lshr", LLVMLShr}, {"ashr", LLVMAShr}, {"and", LLVMAnd}, {"or", LLVMOr},
    {"xor", LLVMXor}, {"alloca", LLVMAlloca}, {"load", LLVMLoad}, {"store", LLVMStore},
    {"getelementptr", LLVMGetElementPtr}, {"trunc", LLVMTrunc}, {"zext", LLVMZExt},
    {"sext", LLVMSExt}, {"fptoui", LLVMFPToUI}, {"fptosi", LLVMFPToSI}, {"uitofp", LLVMUIToFP},
    {"sitofp", LLVMSIToFP}, {"fptrunc", LLVMFPTrunc}, {"fpext", LLVMFPExt},
    {"ptrtoint", LLVMPtrToInt}, {"inttoptr", LLVMIntToPtr}, {"bitcast", LLVMBitCast},
    {"addrspacecast", LLVMAddrSpaceCast}, {"icmp", LLVMICmp}, {"fcmp", LLVMFCmp}, {"phi", LLVMPHI},
    {"call", LLVMCall}, {"select", LLVMSelect}, {"va_arg", LLVMVAArg},
    {"extractelement", LLVMExtractElement}, {"insertelement", LLVMInsertElement},
    {"shufflevector", LLVMShuffleVector}, {"extractvalue", LLVMExtractValue},
    {"insertvalue", LLVMInsertValue}, {"freeze", LLVMFreeze}, {"fence", LLVMFence},
    {"cmpxchg", LLVMAtomicCmpXchg}, {"atomicrmw", LLVMAtomicRMW}, {"resume", LLVMResume},
    {"landingpad", LLVMLandingPad}, {"cleanupret", LLVMCleanupRet}, {"catchret", LLVMCatchRet},
    {"catchpad", LLVMCatchPad}, {"cleanuppad", LLVMCleanupPad}, {"catchswitch", LLVMCatchSwitch},
    /* clang-format on */
};

/* A word with its sigil, a string, or one other character. It is empty at the end of the text. */
struct token {
    const char *start;
    size_t length;
    const char *line_start;
    unsigned line;
};

static bool is_word_character(char character)
{
    return character && (isalnum((unsigned char)character) || strchr("%@!#$._-", character));
}

static const char *skip_space_and_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *comment_end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (comment_end)
            text = comment_end + 2;
        else if (*text == ';')
            text += strcspn(text, "\r\n");
        else
            return text;
    }
}

static struct token next_token(struct token token)
{
    const char *start = skip_space_and_comments(token.start + token.length);
    for (; token.start < start; token.start++) {
        if (*token.start == '\n') {
            token.line++;
            token.line_start = token.start + 1;
        }
    }
    const char *end = *start == '"' ? strchrnul(start + 1, '"') : start;
    while (is_word_character(*end))
        end++;
    token.length = end - start + (*end && (end == start || *start == '"'));
    return token;
}

/* `words` has a space before and after each. */
static bool is_one_of(struct token token, const char *words)
{
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1)
        if (strncmp(word, token.start, token.length) == 0 && word[token.length] == ' ')
            return true;
    return false;
}

/* Labels and constant expressions use the instructions' words too. */
static bool starts_instruction(struct token token)
{
    token = next_token(token);
    if (*token.start == ':')
        return false;
    while (is_one_of(token, " inbounds nusw nuw nsw exact eq ne ugt uge ult ule sgt sge slt sle "
                            "oeq ogt oge olt ole one ord ueq une uno true false "))
        token = next_token(token);
    return *token.start != '(' && !is_one_of(token, " inrange ");
}

static void add_if_keyword(struct ir_positions *positions, struct token token)
{
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        const char *word = keywords[i].word;
        if (strncmp(word, token.start, token.length) != 0 || word[token.length] ||
            !starts_instruction(token))
            continue;
        positions->items = grow(positions->items, positions->count, sizeof *positions->items);
        positions->items[positions->count++] = (struct ir_position){
            keywords[i].opcode, token.line, token.start - token.line_start + 1};
    }
}

struct ir_positions ir_scan(const char *text)
{
    struct ir_positions positions = {0};
    struct token previous = {.start = text, .line_start = text, .line = 1};
    bool is_in_function = false;
    int parentheses = 0;
    for (struct token token; (token = next_token(previous)).length; previous = token) {
        parentheses += (*token.start == '(') - (*token.start == ')');
        if (is_one_of(token, " define declare "))
            is_in_function = is_one_of(token, " define ");
        if (parentheses > 0 || !is_in_function || is_one_of(previous, " atomicrmw volatile "))
            continue;
        if (strncmp(token.start, "@llvm.dbg.", strlen("@llvm.dbg.")) == 0 && positions.count > 0 &&
            positions.items[positions.count - 1].opcode == LLVMCall)
            positions.count--;
        else if (islower((unsigned char)*token.start))
            add_if_keyword(&positions, token);
    }
    return positions;
}
