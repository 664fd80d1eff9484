/* Embeds LLVM's JIT and tells jitgrind about the code. It runs the `main` of a module:
 *
 *     make examples/llvm/embed
 *     jitgrind examples/llvm/embed orc|mcjit collatz.ll
 *
 * Only the lines that mention the listener are there for the profiler. Written for LLVM 14. */
#include <llvm/ExecutionEngine/MCJIT.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <valgrind/jitgrind_llvm.h>

using namespace llvm;

static int call_main(uint64_t address)
{
    if (!address) {
        errs() << "embed: the module has no main\n";
        return 1;
    }
    return reinterpret_cast<int (*)()>(address)();
}

static int run_with_mcjit(std::unique_ptr<Module> module, JITEventListener &listener)
{
    std::string error;
    std::unique_ptr<ExecutionEngine> engine(
        EngineBuilder(std::move(module)).setErrorStr(&error).create());
    if (!engine) {
        errs() << "embed: " << error << "\n";
        return 1;
    }
    // MCJIT comes with GDB's listener, which jitgrind hears too. One of them is enough.
    engine->UnregisterJITEventListener(JITEventListener::createGDBRegistrationListener());
    engine->RegisterJITEventListener(&listener);
    return call_main(engine->getFunctionAddress("main"));
}

static int run_with_orc(orc::ThreadSafeModule module, JITEventListener &listener)
{
    auto make_layer = [&listener](orc::ExecutionSession &session, const Triple &) {
        auto layer = std::make_unique<orc::RTDyldObjectLinkingLayer>(
            session, [] { return std::make_unique<SectionMemoryManager>(); });
        layer->registerJITEventListener(listener);
        return layer;
    };
    ExitOnError checked("embed: ");
    auto jit = checked(orc::LLJITBuilder().setObjectLinkingLayerCreator(make_layer).create());
    jit->getMainJITDylib().addGenerator(
        checked(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(
            jit->getDataLayout().getGlobalPrefix())));
    checked(jit->addIRModule(std::move(module)));
    return call_main(checked(jit->lookup("main")).getAddress());
}

int main(int argc, char **argv)
{
    StringRef kind = argc == 3 ? argv[1] : "";
    if (kind != "orc" && kind != "mcjit") {
        errs() << "Usage: embed orc|mcjit FILE.ll\n";
        return 2;
    }
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    orc::ThreadSafeContext context(std::make_unique<LLVMContext>());
    SMDiagnostic problem;
    std::unique_ptr<Module> module = parseIRFile(argv[2], problem, *context.getContext());
    if (!module) {
        problem.print("embed", errs());
        return 1;
    }
    jitgrind::EventListener listener;
    if (kind == "mcjit")
        return run_with_mcjit(std::move(module), listener);
    return run_with_orc(orc::ThreadSafeModule(std::move(module), context), listener);
}
