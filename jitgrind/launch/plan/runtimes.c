#include "plan/runtimes.h"

#include <string.h>

#include "base/support.h"

#define PERF_MAP "/tmp/perf-%p.map"
#define JVMTI_AGENT "libjitgrind-jvmti.so"
#define NODE_AGENT "jitgrind.cjs"

/* With these, node may not read the agent, or would keep it in a snapshot. */
#define NODE_WITHOUT_AGENT                                                                         \
    "--permission --experimental-permission --experimental-policy* --build-snapshot* "             \
    "--snapshot-blob*"

#define V8_LOG_FLAGS "--prof --prof-* --log --log[-_f]*"

/* Those that print where --redirect-code-traces says. */
#define V8_TRACE_FLAGS                                                                             \
    "--trace?*opt* --trace?osr* --trace?turbo* --trace?maglev* --trace?baseline* --trace?wasm* "   \
    "--trace?regexp* --print?* --redirect?code?traces*"

/* The tool reads these lines as they are logged. V8 also prints each, to a path that works only
 * under the tool. So the flags must not reach a child that runs natively. */
#define V8_DEOPTIMIZATIONS                                                                         \
    "--log-deopt --redirect-code-traces --redirect-code-traces-to=/dev/./null"

/* Without -XX: is how they stand in the file of -XX:Flags. */
#define JAVA_COLLECTORS                                                                            \
    "*+UseG1GC *+UseZGC *+UseShenandoahGC *+UseEpsilonGC *+UseParallel*GC *+UseParNewGC "          \
    "*+UseConcMarkSweepGC *[+-]UseSerialGC *+AggressiveHeap"

#define PYTHON_PERF_FLAGS "perf perf_jit -Xperf* PYTHONPERFSUPPORT PYTHON_PERF_JIT_SUPPORT"
#define PYTHON_PROBE                                                                               \
    "import sys\n"                                                                                 \
    "if hasattr(sys, '_jit') and sys._jit.is_enabled(): print('jit', 'on')\n"                      \
    "elif sys.version_info >= (3, 12): print('has', 'perf')\n"

#define RUBY_WITHOUT_YJIT_PERF "--yjit-perf* --zjit* --disable?jit --disable?yjit"

/* The commands of wasmer and wasmtime that run a module, which they also do by default. */
#define WASM_RUN "run *.wasm *.wat *.cwasm *.wasmu *.webc"
#define WASM_NO_RUN                                                                                \
    "compile container create-* explore gen-c-header inspect objdump package validate wast wizer"

/* Some earlier versions abort when they are asked for a jitdump. */
#define BUN_WITH_JITDUMP "1.3.14"

/* LLVM's jitdump listener, where a runtime has it on, writes under $HOME otherwise. */
#define LLVM_JITDUMP_FOLDER "JITDUMPDIR={scratch}"

static const struct runtime_switch v8_switches[MAX_SWITCHES] = {
    /* The map is prompt; the jitdump is buffered, but has the lines. */
    {.arguments = "--perf-basic-prof",
     .unless = "--perf?basic?prof* --no*perf?basic?prof",
     .leaves = PERF_MAP},
    {.arguments = "--perf-prof", .unless = "--perf?prof --no*perf?prof", .leaves = "jit-%p.dump"},
    /* Gives each interpreted function a frame of its own in the call graph. */
    {.arguments = "--interpreted-frames-native-stack",
     .unless = "--no*interpreted?frames?native?stack --jitless"},
    /* The perf flags also start V8's log; + is a nameless temporary file. */
    {.arguments = "--no-logfile-per-isolate --logfile=+", .unless = V8_LOG_FLAGS},
    {.stable = true, .arguments = "--predictable --hash-seed=1 --random-seed=1"},
};

const struct runtime runtimes[] = {
    {
        .name = "lli",
        .programs = "lli lli-[0-9]*",
        .needs_real_path = true,
        .switches = {{.variable = LLVM_JITDUMP_FOLDER}},
    },
    {
        .name = "node",
        .programs = "node nodejs node[0-9]* node-[0-9]*",
        .flag_variables = "NODE_OPTIONS",
        .engine_switches = v8_switches,
        .switches =
            {
                {.arguments = V8_DEOPTIMIZATIONS,
                 .agent = NODE_AGENT,
                 .unless = V8_LOG_FLAGS " " V8_TRACE_FLAGS " " NODE_WITHOUT_AGENT},
                {.only_if = V8_LOG_FLAGS " " V8_TRACE_FLAGS " " NODE_WITHOUT_AGENT,
                 .unless = "--log?deopt --log?all",
                 .note = "with these flags of node's the profile will have no deoptimisations, "
                         "unless you add --log-deopt"},
                /* Hides the flags above from the program, so it comes last. */
                {.arguments = "--require={agent}",
                 .agent = NODE_AGENT,
                 .unless = NODE_WITHOUT_AGENT},
            },
    },
    {
        .name = "deno",
        .programs = "deno",
        .flag_variables = "DENO_V8_FLAGS",
        .flag_list = "--v8-flags=",
        .engine_switches = v8_switches,
        .switches =
            {
                {.arguments = V8_DEOPTIMIZATIONS,
                 .needs_tool = true,
                 .unless = V8_LOG_FLAGS " " V8_TRACE_FLAGS},
            },
    },
    {
        .name = "jsc",
        .programs = "jsc",
        .flag_variables = "JSC_useJITDump",
        .switches =
            {
                {.variable = "JSC_useJITDump=1"},
                {.variable = "JSC_jitDumpDirectory={scratch}",
                 .unless = "JSC_useJITDump --useJITDump*"},
                {.stable = true, .variable = "JSC_useConcurrentJIT=0"},
                {.stable = true, .variable = "JSC_useConcurrentGC=0"},
            },
    },
    {
        .name = "bun",
        .programs = "bun bunx bun-profile bun.exe",
        .flag_variables = "BUN_JSC_useJITDump BUN_OPTIONS",
        .probe = {"--version"},
        .switches =
            {
                {.variable = "BUN_JSC_useJITDump=1", .since = BUN_WITH_JITDUMP},
                {.variable = "BUN_JSC_jitDumpDirectory={scratch}",
                 .unless = "BUN_JSC_useJITDump",
                 .since = BUN_WITH_JITDUMP},
                {.unless = "BUN_JSC_useJITDump",
                 .before = BUN_WITH_JITDUMP,
                 .note = "JIT code will have no names, as bun is older than " BUN_WITH_JITDUMP},
                {.stable = true, .variable = "BUN_JSC_useConcurrentJIT=0"},
                {.stable = true, .variable = "BUN_JSC_useConcurrentGC=0"},
            },
    },
    {
        .name = "wasmer",
        .programs = "wasmer",
        .probe = {"run", "--help"},
        .first_argument = "run",
        .switches =
            {
                {.arguments = "--profiler perfmap",
                 .only_if = WASM_RUN,
                 .unless = WASM_NO_RUN " --profiler*",
                 .if_probed = "--profiler",
                 .leaves = PERF_MAP},
            },
    },
    {
        .name = "wasmtime",
        .programs = "wasmtime",
        .first_argument = "run serve",
        .switches =
            {
                {.arguments = "--profile=perfmap",
                 .only_if = WASM_RUN,
                 .unless = WASM_NO_RUN " --profile*",
                 .leaves = PERF_MAP},
            },
    },
    {
        /* Versions before 8 ignore the variable. */
        .name = "qemu",
        .programs = "qemu-aarch64* qemu-arm* qemu-execve-* qemu-i386* qemu-loongarch64* "
                    "qemu-mips* qemu-ppc* qemu-riscv* qemu-s390x* qemu-sparc* qemu-x86_64*",
        .flag_variables = "QEMU_PERFMAP QEMU_JITDUMP",
        .switches = {{.variable = "QEMU_JITDUMP=1",
                      .unless = "QEMU_PERFMAP -perfmap -jitdump",
                      .leaves = "jit-%p.dump"}},
    },
    {
        .name = "java",
        .programs = "java",
        .flag_variables = "JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS",
        .flag_files = "@ -XX:VMOptionsFile= -XX:Flags=",
        /* Fails if jlink has built another collector into this Java's defaults. */
        .probe = {"-XX:+UseSerialGC", "-version"},
        .needs_real_path = true,
        .switches =
            {
                {.arguments = "-agentpath:{agent}",
                 .agent = JVMTI_AGENT,
                 .unless = "-agentpath:*/" JVMTI_AGENT},
                {.arguments = "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
                 .without_agent = JVMTI_AGENT,
                 .unless = "-XX:?DumpPerfMapAtExit",
                 .leaves = PERF_MAP},
                {.stable = true, .arguments = "-Xbatch", .unless = "*+BackgroundCompilation"},
                {.stable = true, .arguments = "-XX:-UsePerfData", .unless = "*+UsePerfData"},
                /* Java refuses to start with two collectors. */
                {.stable = true,
                 .arguments = "-XX:+UseSerialGC",
                 .unless = JAVA_COLLECTORS " " UNREAD_FLAGS,
                 .unless_probed = "collector"},
                {.stable = true,
                 .only_if = UNREAD_FLAGS,
                 .note =
                     "--stable leaves Java's collector alone, as it cannot read ahead in a file "
                     "of options that may choose one"},
            },
    },
    {
        .name = "php",
        .programs = "php php[0-9]*",
        .resolves_links = true,
        .switches =
            {
                {.arguments = "-d opcache.enable_cli=1 -d opcache.jit=tracing "
                              "-d opcache.jit_buffer_size=64M"},
                /* Otherwise PHP compiles no file that has changed in the last two seconds. By the
                 * clock of a deterministic run, most files have yet to change. */
                {.arguments = "-d opcache.file_update_protection=0"},
                {.unless = "*opcache.jit=*",
                 .note = "PHP's tracing JIT is turned on; -d opcache.jit=off leaves it off"},
                /* 0x100 is the GDB interface. The user may choose 0x80, VTune's. */
                {.arguments = "-d opcache.jit_debug=0x100"},
                {.variable = "INTEL_JIT_PROFILER64={agent}", .agent = "libjitgrind-vtune.so"},
            },
    },
    {
        .name = "python",
        .programs = "python python[0-9] python[0-9].[0-9]*",
        .flag_variables = "PYTHONPERFSUPPORT PYTHON_PERF_JIT_SUPPORT",
        .probe = {"-Sc", PYTHON_PROBE},
        .switches =
            {
                /* CPython turns its JIT off when it sees -X perf. */
                {.arguments = "-Xperf",
                 .unless = PYTHON_PERF_FLAGS,
                 .unless_probed = "jit on",
                 .leaves = PERF_MAP},
                {.unless = PYTHON_PERF_FLAGS,
                 .if_probed = "has perf",
                 .note = "-X perf is added to name Python functions. It turns off the "
                         "interpreter's inlined calls; --runtime=none leaves it out"},
                {.unless = PYTHON_PERF_FLAGS,
                 .if_probed = "jit on",
                 .note = "Python functions will have no names, since -X perf would turn off the "
                         "JIT; PYTHON_JIT=0 gives names instead of the JIT"},
                {.stable = true, .variable = "PYTHONHASHSEED=0"},
                {.stable = true, .variable = "OPENBLAS_NUM_THREADS=1"},
            },
    },
    {
        .name = "pypy",
        .programs = "pypy pypy[0-9]* pypy-c",
        .switches =
            {
                {.variable = "LD_PRELOAD={agent}",
                 .separator = ":",
                 .agent = "libjitgrind-pypy.so"},
                {.variable = "PYPYLOG=jit-backend-addr:/dev/jitgrind"},
                {.stable = true, .variable = "PYTHONHASHSEED=0"},
                /* The default follows the size of the host's cache. */
                {.stable = true, .variable = "PYPY_GC_NURSERY=4MB"},
            },
    },
    {
        .name = "luajit",
        .programs = "luajit luajit-[0-9]*",
        .switches =
            {
                {.variable = "LUA_PATH={agents}/?.lua", .separator = ";", .if_unset = ";"},
                {.arguments = "-ljitgrind", .agent = "jitgrind.lua"},
            },
    },
    {
        .name = "erlang",
        .programs = "beam.smp beam.*.smp",
        .switches =
            {
                {.arguments = "-JPperf true", .unless = "-JPperf", .leaves = PERF_MAP},
                {.unless = "-JPperf", .leaves = "/tmp/jit-%p.dump"},
                {.stable = true, .arguments = "-S 1:1 -SDcpu 1:1 -SDio 1", .unless = "-S*"},
                {.stable = true, .arguments = "-sbwt none -sbwtdcpu none -sbwtdio none"},
            },
    },
    {
        .name = "julia",
        .programs = "julia julia-debug",
        .needs_real_path = true,
        .switches =
            {
                {.variable = "ENABLE_GDBLISTENER=1"},
                {.stable = true, .variable = "JULIA_NUM_THREADS=1,0"},
                {.stable = true, .variable = "OPENBLAS_NUM_THREADS=1"},
            },
    },
    {
        .name = "ruby",
        .programs = "ruby ruby[0-9]*",
        .flag_variables = "RUBYOPT",
        .probe = {"--help"},
        .switches =
            {
                {.arguments = "--yjit-perf",
                 .unless = RUBY_WITHOUT_YJIT_PERF,
                 .if_probed = "--yjit-perf",
                 .note = "--yjit-perf is added, which turns on YJIT; --disable-yjit leaves it off",
                 .leaves = PERF_MAP},
                {.unless = RUBY_WITHOUT_YJIT_PERF,
                 .unless_probed = "--yjit-perf",
                 .note =
                     "this Ruby has no --yjit-perf, so its JIT code, if any, will have no names"},
                {.arguments = "--zjit-perf",
                 .only_if = "--zjit*",
                 .unless = "--zjit-perf*",
                 .if_probed = "--zjit-perf",
                 .leaves = PERF_MAP},
                {.only_if = "--zjit*",
                 .unless_probed = "--zjit-perf",
                 .note = "this Ruby has no --zjit-perf, so its JIT code, if any, will have no "
                         "names"},
            },
    },
    {
        .name = "mono",
        .programs = "mono mono-sgen mono-boehm",
        .flag_variables = "MONO_ENV_OPTIONS",
        .switches =
            {
                {.arguments = "--jitmap", .unless = "--jitmap", .leaves = PERF_MAP},
                {.stable = true, .variable = "MONO_GC_PARAMS=major=marksweep"},
            },
    },
    {
        .name = "dotnet",
        .programs = "dotnet",
        .flag_variables = "DOTNET_PerfMapEnabled",
        .needs_real_path = true,
        .switches =
            {
                /* 1 is both files. Only the jitdump has the precompiled methods. */
                {.variable = "DOTNET_PerfMapEnabled=1", .leaves = PERF_MAP},
                {.unless = "DOTNET_PerfMapEnabled", .leaves = "/tmp/jit-%p.dump"},
                {.unless = "DOTNET_PerfMapEnabled", .leaves = "/tmp/perfinfo-%p.map"},
                /* By default .NET 10 lists whole blocks of stubs, and fails to write their bytes.
                 */
                {.variable = "DOTNET_PerfMapStubGranularity=2"},
                {.stable = true, .variable = "DOTNET_TieredCompilation=0"},
                {.stable = true, .variable = "DOTNET_gcConcurrent=0"},
            },
    },
    {
        .name = "postgres",
        .programs = "postgres postmaster",
        .first_argument = "--single --boot --check --describe-config --help --version -V",
        .switches =
            {
                {.arguments = "-c jit_debugging_support=on"},
                {.variable = LLVM_JITDUMP_FOLDER},
            },
    },
    {
        .name = "wine",
        .programs = "wine wine64",
        .helpers = "*system32?wineboot.exe *system32?conhost.exe *system32?explorer.exe "
                   "*system32?rpcss.exe winedbg *system32?winedbg.exe",
        /* Otherwise the loader first replaces itself with itself, which is one more profile. */
        .switches = {{.variable = "WINELOADERNOEXEC=1", .unless = "--help --version"}},
    },
    {
        /* R has no native JIT. The row makes the command profile it, and not the script. */
        .name = "R",
        .programs = "R",
        .switches = {{.stable = true, .variable = "OPENBLAS_NUM_THREADS=1"}},
    },
    {0},
};

const struct runtime other_runtime = {
    .name = "other",
    .switches =
        {
            {.variable = "INTEL_JIT_PROFILER64={agent}", .agent = "libjitgrind-vtune.so"},
            {.variable = "LD_LIBRARY_PATH={agents}", .separator = ":", .agent = "libopagent.so.1"},
        },
};

const struct runtime *runtime_named(const char *name)
{
    for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
        if (strcasecmp(runtime->name, name) == 0)
            return runtime;
    return NULL;
}

const struct runtime *runtime_of_program(const char *file_name)
{
    for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
        if (matches_any(runtime->programs, file_name))
            return runtime;
    return NULL;
}

bool is_wrapper_program(const char *file_name)
{
    return matches_any("sh ash bash dash ksh zsh "
                       "env nice nohup setarch setsid stdbuf taskset time timeout "
                       "dyn_erl erl_child_setup erlexec escript jspawnhelper julialauncher Rscript",
                       file_name);
}
