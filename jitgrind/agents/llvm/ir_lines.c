/* The work behind `jitgrind --ir-lines`: writes a copy of a .ll file whose debug information gives
 * each instruction its line in the original, and exits.
 *
 *     JITGRIND_IR_SOURCE=/path/x.ll JITGRIND_IR_COPY=copy.ll lli --load=libjitgrind-ir-lines.so
 *
 * It links no LLVM. It uses the stable C interface of the one in lli, whichever version that is. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <stdbool.h>
#include <unistd.h>

#include "agent.h"
#include "ir_scan.h"

#define TEXT(text) text, strlen(text)

struct annotator {
    LLVMContextRef context;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef file;
    const struct ir_position *next;
    const struct ir_position *end;
};

static _Noreturn void fail(const char *message)
{
    fprintf(stderr, "jitgrind: %s\n", message);
    _exit(1);
}

static LLVMValueRef following(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return next || !block ? next : LLVMGetFirstInstruction(block);
}

static LLVMValueRef first_instruction(LLVMValueRef function)
{
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
}

static bool matches_text(LLVMValueRef function, const struct ir_position *position,
                         const struct ir_position *end)
{
    for (LLVMValueRef next = first_instruction(function); next; next = following(next))
        if (position == end || position++->opcode != LLVMGetInstructionOpcode(next))
            return false;
    return position == end;
}

static LLVMMetadataRef describe_function(const struct annotator *annotator, LLVMValueRef function,
                                         unsigned line)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(annotator->builder, annotator->file, NULL, 0, 0);
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateFunction(annotator->builder, annotator->file, name, length, name, length,
                                    annotator->file, line, type, false, true, line, 0, true);
    LLVMSetSubprogram(function, scope);
    return scope;
}

/* The parser rewrites some old intrinsics as other instructions. Such a function gets one line. */
static void annotate_function(struct annotator *annotator, LLVMValueRef function)
{
    if (annotator->next == annotator->end)
        fail("the module has more functions than its text defines");
    const struct ir_position *position = annotator->next++;
    while (annotator->next != annotator->end && annotator->next->opcode != IR_DEFINITION)
        annotator->next++;
    bool is_exact = matches_text(function, position + 1, annotator->next);
    if (!is_exact)
        fprintf(stderr,
                "jitgrind: LLVM has rewritten the function at line %u, so all its cost goes to "
                "that line\n",
                position->line);
    LLVMMetadataRef scope = describe_function(annotator, function, position->line);
    for (LLVMValueRef next = first_instruction(function); next; next = following(next)) {
        position += is_exact;
        LLVMInstructionSetDebugLoc(
            next, LLVMDIBuilderCreateDebugLocation(annotator->context, position->line,
                                                   position->column, scope, NULL));
    }
}

static void declare_debug_version(LLVMModuleRef module)
{
    const char *flag = "Debug Info Version";
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef version = LLVMConstInt(type, LLVMDebugMetadataVersion(), false);
    if (!LLVMGetModuleFlag(module, TEXT(flag)))
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, TEXT(flag),
                          LLVMValueAsMetadata(version));
}

static void annotate_module(LLVMModuleRef module, const char *path, struct ir_positions positions)
{
    LLVMStripModuleDebugInfo(module);
    declare_debug_version(module);
    struct annotator annotator = {.context = LLVMGetModuleContext(module),
                                  .builder = LLVMCreateDIBuilder(module),
                                  .next = positions.items,
                                  .end = positions.items + positions.count};
    annotator.file = LLVMDIBuilderCreateFile(annotator.builder, TEXT(path), TEXT(""));
    LLVMDIBuilderCreateCompileUnit(annotator.builder, LLVMDWARFSourceLanguageC, annotator.file,
                                   TEXT("jitgrind"), true, TEXT(""), 0, TEXT(""),
                                   LLVMDWARFEmissionFull, 0, false, false, TEXT(""), TEXT(""));
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            annotate_function(&annotator, function);
    LLVMDIBuilderFinalize(annotator.builder);
}

__attribute__((constructor)) static void write_copy(void)
{
    const char *source = getenv("JITGRIND_IR_SOURCE");
    const char *copy = getenv("JITGRIND_IR_COPY");
    if (!source || !copy)
        fail("this plugin is for `jitgrind --ir-lines`");
    char *message;
    LLVMMemoryBufferRef text;
    if (LLVMCreateMemoryBufferWithContentsOfFile(source, &text, &message))
        fail(message);
    if (LLVMGetBufferSize(text) != strlen(LLVMGetBufferStart(text)))
        fail("the file is not text; llvm-dis makes text from bitcode");
    struct ir_positions positions = ir_scan(LLVMGetBufferStart(text));
    LLVMModuleRef module;
    if (LLVMParseIRInContext(LLVMContextCreate(), text, &module, &message))
        fail(message);
    annotate_module(module, source, positions);
    if (LLVMPrintModuleToFile(module, copy, &message))
        fail(message);
    _exit(0);
}
