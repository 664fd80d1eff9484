"""Generates x86 instruction sequences for clients/sequences.c, and knows what each must count.

A sequence loads its registers from random memory, runs, and stores them there. Most of its traps
depend on one of four switches, which are on in a few runs, so that the code gets hot in the others.
%rbx points to the memory, and %rdi holds the operand that decides whether an instruction traps.
"""

import random
from collections import Counter
from pathlib import Path

RUNS, RUNS_WITH_A_SWITCH = 120, 15
MEMORY, READ_ONLY, FORBIDDEN = 0x30000000, 4096, 8192
# Offsets into the memory. Operands are below 512, and the stack has all that is left.
REGISTERS, VECTORS, STACK, SWITCHES, OLD_STACK, TURNS, SPARE = (
    512,
    640,
    2040,
    2048,
    2112,
    2120,
    2176,
)
SAVED_STATE = 2560
CARRY, OVERFLOW, ALL_FLAGS = 0x1, 0x800, 0x8C5
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
HAS_AVX2 = "avx2" in Path("/proc/cpuinfo").read_text().split()


def sized(register, bits):
    if register[0] == "r":
        return "%" + register + {8: "b", 16: "w", 32: "d", 64: ""}[bits]
    low = register[0] + "l" if register[1] == "x" else register + "l"
    return "%" + {8: low, 16: register, 32: "e" + register, 64: "r" + register}[bits]


class Sequence:
    def __init__(self, name, bits):
        self.name, self.bits = name, bits
        self.random = random.Random(name)
        self.pick = self.random.choice
        self.pool = ["ax", "cx", "dx", "si", "bp"] + ["r8", "r9"] * (bits == 64)
        self.base, self.operand, self.stack = (sized(r, bits) for r in ("bx", "di", "sp"))
        self.lines, self.cost = [], Counter()
        self.turns = 1  # of the loop around the current instruction
        self.flags = 0  # those with a defined value
        self.enter()
        self.add_steps()
        self.leave()

    def add_steps(self):
        bits = self.bits
        self.plain = [self.arithmetic] * 4 + [self.move] * 3
        self.plain += [self.conditional, self.shift, self.bit_test, self.atomic, self.push_and_pop]
        self.plain += [self.vector, self.unused_load, self.control_word]
        self.plain += [self.one_operand, self.x87, self.call, self.string]
        self.plain += [self.masked_move, self.gather, self.save_state] * (bits == 64 and HAS_AVX2)
        traps = [self.zero_divisor, self.large_quotient, self.bad_read, self.bad_write] * 2
        traps += [self.misaligned, self.certain_trap] + [self.bad_register] * (bits == 64)
        for _ in range(self.random.randrange(5, 30)):
            self.pick(self.pick([self.plain, self.plain, traps, [self.branch, self.loop]]))()

    def emit(self, text, reads=0, writes=0, runs=RUNS):
        """Reading and writing one place is one write. An instruction that faults counts nothing."""
        self.lines.append(text)
        runs *= self.turns
        self.cost.update(Ir=runs, Dr=runs * reads, Dw=runs * writes)

    def at(self, offset):
        return f"{offset}({self.base})"

    def place(self):
        return self.at(self.random.randrange(480))

    def width(self, least=16):
        return self.pick([bits for bits in (8, 16, 32, 64) if least <= bits <= self.bits])

    def register(self, bits=None):
        return sized(self.pick(self.pool[:3] if bits == 8 else self.pool), bits or self.bits)

    def xmm(self):
        return f"%xmm{self.random.randrange(4)}"

    def enter(self):
        for name in ("bx", "bp", "si", "di"):
            self.emit(f"push {sized(name, self.bits)}", writes=1)
        self.emit(f"mov ${MEMORY}, %ebx")
        self.emit(f"mov {self.stack}, {self.at(OLD_STACK)}", writes=1)
        self.emit(f"lea {self.at(STACK)}, {self.stack}")
        for i, name in enumerate([*self.pool, "di"]):
            self.emit(f"mov {self.at(REGISTERS + 8 * i)}, {sized(name, self.bits)}", reads=1)
        for i in range(4):
            self.emit(f"movups {self.at(VECTORS + 16 * i)}, %xmm{i}", reads=1)

    def leave(self):
        for i, name in enumerate([*self.pool, "sp"]):
            self.emit(f"mov {sized(name, self.bits)}, {self.at(REGISTERS + 8 * i)}", writes=1)
        for i in range(4):
            self.emit(f"movups %xmm{i}, {self.at(VECTORS + 16 * i)}", writes=1)
        self.emit(f"mov {self.at(OLD_STACK)}, {self.stack}", reads=1)
        for name in ("di", "si", "bp", "bx"):
            self.emit(f"pop {sized(name, self.bits)}", reads=1)
        self.emit("ret", reads=1)

    def some_plain(self):
        for _ in range(self.random.randrange(4)):
            self.pick(self.plain)()

    def two_operands(self, name):
        bits = self.width(8)
        first, second = self.register(bits), self.register(bits)
        form = self.random.randrange(5)
        if form == 0:
            self.emit(f"{name} {self.place()}, {second}", reads=1)
        elif form == 1:
            only_reads = name in ("cmp", "test")
            self.emit(f"{name} {first}, {self.place()}", reads=only_reads, writes=not only_reads)
        elif form == 2:
            self.emit(f"{name} ${self.pick([0, 1, -1, 77])}, {second}")
        else:
            self.emit(f"{name} {first}, {second}")

    def arithmetic(self):
        with_carry = ["adc", "sbb"] * (self.flags & CARRY)
        self.two_operands(self.pick("add sub and or xor cmp test".split() + with_carry))
        self.flags = ALL_FLAGS

    def move(self):
        self.two_operands("mov")

    def conditional(self):
        if self.flags != ALL_FLAGS:
            self.arithmetic()
        self.emit(f"set{self.pick(CONDITIONS)} {self.register(8)}")
        self.emit(f"cmov{self.pick(CONDITIONS)} {self.place()}, {self.register()}", reads=1)

    def shift(self):
        name = self.pick(["shl", "shr", "sar"])
        self.emit(f"{name} ${self.random.randrange(1, 16)}, {self.register(self.width())}")
        self.flags = ALL_FLAGS & ~OVERFLOW

    def bit_test(self):
        bits, name = self.width(), self.pick(["bt", "bts", "btr", "btc"])
        self.emit(f"{name} {self.register(bits)}, {self.register(bits)}")
        self.emit(f"setc {self.place()}", writes=1)
        self.flags = CARRY

    def atomic(self):
        """As in callgrind, these read once before their compare-and-swap."""
        name = self.pick(["lock add", "lock xadd", "xchg"])
        self.emit(f"{name} {self.register()}, {self.at(8 * self.random.randrange(60))}", 1, 1)

    def push_and_pop(self):
        self.emit(f"push {self.register()}", writes=1)
        self.emit(f"pop {self.register()}", reads=1)

    def vector(self):
        self.emit(f"movups {self.place()}, {self.xmm()}", reads=1)
        self.emit(f"{self.pick(['paddd', 'pxor', 'pminub'])} {self.xmm()}, {self.xmm()}")

    def unused_load(self):
        register = self.register()
        self.emit(f"mov {self.place()}, {register}", reads=1)
        self.emit(f"mov $5, {register}")

    def one_operand(self):
        name = self.pick(["neg", "not", "inc", "dec", "mul", "imul"])
        if self.random.randrange(2):
            self.emit(f"{name} {self.register(self.width(8))}")
        else:
            self.emit(f"{name}l {self.place()}", reads="mul" in name, writes="mul" not in name)
        if "mul" in name:
            self.flags = CARRY | OVERFLOW

    def x87(self):
        self.emit(f"fildl {self.place()}", reads=1)
        self.emit(f"fistpll {self.place()}", writes=1)

    def call(self):
        self.emit("call 3f", writes=1)
        self.emit("jmp 4f")
        self.emit("3: ret; 4:", reads=1)

    def string(self):
        """Each turn of `rep` counts, and so does the test that ends it."""
        count = self.random.randrange(4)
        self.emit(f"push {self.operand}", writes=1)
        self.emit(f"lea {self.place()}, {self.operand}")
        self.emit(f"mov ${count}, %ecx")
        self.emit("rep stosb", writes=count)
        self.cost["Ir"] += count * RUNS * self.turns
        self.emit(f"pop {self.operand}", reads=1)

    def save_state(self):
        """Only the upper halves of 16 registers, with MXCSR and a byte of the header."""
        self.emit("mov $4, %eax")
        self.emit("mov $0, %edx")
        self.emit(f"xsave {self.at(SAVED_STATE)}", writes=16 + 1 + 1)

    def control_word(self):
        """VEX leaves the block to note a mode that it does not have."""
        name, *modes = self.pick([("ldmxcsr", 0x9F80, 0x1F80), ("fldcw", 0x27F, 0x37F)])
        for mode in modes:
            self.emit(f"movl ${mode}, {self.at(SPARE)}", writes=1)
            self.emit(f"{name} {self.at(SPARE)}", reads=1)

    def lanes(self, register, values):
        for i, value in enumerate(values):
            self.emit(f"movl ${value}, {self.at(SPARE + 4 * i)}", writes=1)
        self.emit(f"vmovups {self.at(SPARE)}, {register}", reads=1)

    def mask(self):
        """Returns how many lanes of %xmm4 are on."""
        values = [self.pick([0, -1]) for _ in range(4)]
        self.lanes("%xmm4", values)
        return -sum(values)

    def masked_move(self):
        count = self.mask()
        self.emit(f"vpmaskmovd {self.place()}, %xmm4, {self.xmm()}", reads=count)
        self.emit(f"vpmaskmovd {self.xmm()}, %xmm4, {self.place()}", writes=count)

    def gather(self):
        self.lanes("%xmm5", [self.random.randrange(100) for _ in range(4)])
        self.emit(f"vpgatherdd %xmm4, ({self.base},%xmm5,4), {self.xmm()}", reads=self.mask())

    def branch(self):
        if self.flags != ALL_FLAGS:
            self.arithmetic()
        self.emit(f"j{self.pick(CONDITIONS)} 1f; 1:")

    def loop(self):
        turns = self.random.randrange(1, 4)
        self.emit(f"movl ${turns}, {self.at(TURNS)}; 2:", writes=1)
        self.turns, self.flags = turns, 0
        self.some_plain()
        self.emit(f"subl $1, {self.at(TURNS)}", writes=1)
        self.emit("jne 2b")
        self.turns, self.flags = 1, ALL_FLAGS

    def switch(self, off, on):
        """Sets the operand, early enough for the optimiser to mix what follows with the trap."""
        switch = self.at(SWITCHES + 8 * self.random.randrange(4))
        self.emit(f"imul ${on - off}, {switch}, {self.operand}", reads=1)
        self.emit(f"add ${off}, {self.operand}")
        self.flags = ALL_FLAGS
        self.some_plain()

    def trap(self, text, runs=RUNS - RUNS_WITH_A_SWITCH, **accesses):
        self.emit(text, runs=runs, **accesses)
        self.emit(f"nopl {0x5A5A0000 | self.flags}({sized('ax', self.bits)})")

    def divide(self, name, divisor, **accesses):
        self.trap(f"{name} {divisor}", **accesses)
        self.flags = 0
        if self.random.randrange(2):
            self.emit("mov $1, %eax")
            self.emit("mov $2, %edx")

    def zero_divisor(self):
        bits = self.width(8)
        self.switch(7, 0)
        self.emit("mov $0, %ah" if bits == 8 else "mov $0, %edx")
        name = self.pick(["div", "idiv"]) + {8: "b", 16: "w", 32: "l", 64: "q"}[bits]
        if bits > 8 and self.random.randrange(2):
            self.divide(name, sized("di", bits))
        else:
            self.emit(f"mov {self.operand}, {self.at(SPARE)}", writes=1)
            self.divide(name, self.at(SPARE), reads=1)

    def large_quotient(self):
        bits, name = self.width(8), self.pick(["div", "idiv"])
        self.switch(0, self.pick([5, -5] + [3] * (name == "idiv")))
        self.emit(f"mov {self.operand}, {sized('dx', self.bits)}")
        self.emit("mov %dl, %ah" if bits == 8 else "nop")
        self.emit("mov $5, %ecx")
        self.divide(name, sized("cx", bits))

    def bad_read(self):
        self.switch(MEMORY, MEMORY + FORBIDDEN)
        if self.random.randrange(4) == 0:
            name = self.pick(["movups", "paddd"])
            self.trap(f"{name} ({self.operand}), {self.xmm()}", reads=1)
            return
        name = self.pick(["mov", "add", "cmp", "test"] + ["adc"] * (self.flags & CARRY))
        self.trap(f"{name} ({self.operand}), {self.register(self.width(8))}", reads=1)

    def bad_write(self):
        self.switch(MEMORY, MEMORY + self.pick([READ_ONLY, FORBIDDEN]))
        name = self.pick(["mov", "add", "sub", "xor"])
        self.trap(f"{name} {self.register(self.width(8))}, ({self.operand})", writes=1)

    def misaligned(self):
        if self.random.randrange(4):
            self.switch(MEMORY, MEMORY + 4)
            self.trap(f"movaps ({self.operand}), {self.xmm()}", reads=1)
        else:
            self.trap(f"movaps {MEMORY + 4}, {self.xmm()}", runs=0)

    def bad_register(self):
        self.switch(0, 77)
        self.emit("mov %edi, %ecx")
        self.trap("xgetbv")
        self.emit("mov $0, %eax")  # Valgrind's processor has other features

    def certain_trap(self):
        name, runs = self.pick([("ud2", RUNS), ("int3", RUNS), ("in $0x80, %al", 0)])
        self.trap(name, runs=runs)


def assembly(sequences, bits):
    word = ".quad" if bits == 64 else ".long"
    lines = [".section .note.GNU-stack", ".data", ".globl sequences", "sequences:"]
    lines += [f"{word} .Lname_{s.name}, {s.name}, .Lend_{s.name}" for s in sequences]
    lines += [f"{word} 0, 0, 0", *(f'.Lname_{s.name}: .asciz "{s.name}"' for s in sequences)]
    for s in sequences:
        lines += [".text", f".type {s.name}, @function", f"{s.name}:", *s.lines]
        lines += [f".Lend_{s.name}: .size {s.name}, . - {s.name}"]
    return "\n".join(lines) + "\n"
