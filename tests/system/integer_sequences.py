"""Sequences for the tool's own back end, which takes blocks of integer code on amd64."""

from sequences import ALL_FLAGS, CARRY, CONDITIONS, OVERFLOW, Sequence, sized

EDGES = [0, 1, -1, 127, 128, 255, 256, 0x7FFF, 0x8000, 2**31 - 1, -(2**31)]
WIDE_EDGES = [
    2**31,
    2**32 - 1,
    2**32,
    2**63 - 1,
    -(2**63),
    -(2**31) - 1,
    0x9E3779B97F4A7C15,
]
LETTERS = {8: "b", 16: "w", 32: "l", 64: "q"}


class IntegerSequence(Sequence):
    """It has many short blocks. Each result goes to memory, so that a later one cannot hide it."""

    def add_steps(self):
        self.plain = [self.arithmetic, self.move, self.shift, self.push_and_pop, self.unused_load]
        self.plain += [self.constant, self.widen, self.address, self.multiply, self.rotate]
        self.plain += [self.shift_by_register, self.high_byte, self.unary, self.compare_and_use]
        self.plain += [self.compare_and_use, self.copy_vector, self.indexed, self.bit_test]
        for _ in range(40):
            self.some_plain()
            self.emit(f"xor {self.register()}, {self.place()}", writes=1)
            self.flags = ALL_FLAGS
            self.some_plain()
            self.pick([self.jump, self.compare_and_branch] * 4 + [self.fault])()

    def jump(self):
        """The next block gets the flags as this one has left them."""
        self.emit("jmp 1f; nop; 1:")
        if self.flags & CARRY:
            self.emit(f"adcb $0, {self.place()}", writes=1)
            self.flags = ALL_FLAGS

    def fault(self):
        self.pick([self.bad_read, self.bad_write, self.misaligned])()

    def compare(self):
        """VEX turns these conditions into plain comparisons, and calls a helper for some others."""
        bits = self.width(8)
        other = self.pick([self.register(bits), f"${self.pick([0, 1, -1, 100])}"])
        self.emit(f"{self.pick(['cmp', 'cmp', 'test'])} {other}, {self.register(bits)}")
        self.flags = ALL_FLAGS
        return self.pick(["e", "ne"] * 2 + CONDITIONS)

    def compare_and_branch(self):
        """Either way runs two instructions and writes a byte."""
        condition = self.compare()
        self.emit(f"j{condition} 1f")
        place = self.place()
        self.emit(f"movb $1, {place}; jmp 2f; 1: movb $2, {place}; jmp 2f; 2:", writes=1)
        self.emit("")

    def compare_and_use(self):
        condition, bits = self.compare(), self.width()
        if self.random.randrange(2):
            self.emit(f"set{condition} {self.register(8)}")
        else:
            self.emit(f"cmov{condition} {self.register(bits)}, {self.register(bits)}")

    def constant(self):
        self.emit(f"mov ${self.pick(EDGES + WIDE_EDGES)}, {self.register()}")
        name = self.pick("add sub and or xor cmp".split())
        self.emit(f"{name} ${self.pick(EDGES)}, {self.register(self.width(32))}")
        bits = self.width(8)
        self.emit(f"mov{LETTERS[bits]} ${self.pick([0, -1, 77, -128])}, {self.place()}", writes=1)
        self.flags = ALL_FLAGS

    def widen(self):
        narrow, wide = self.pick([(8, 16), (8, 32), (8, 64), (16, 32), (16, 64), (32, 64)])
        name = f"mov{'s' if narrow == 32 else self.pick('sz')}{LETTERS[narrow]}{LETTERS[wide]}"
        reads = self.random.randrange(2)
        source = self.place() if reads else self.register(narrow)
        self.emit(f"{name} {source}, {self.register(wide)}", reads=reads)

    def address(self):
        base, scale = self.pick(["", self.register()]), self.pick([1, 2, 4, 8])
        operand = f"{self.pick(EDGES)}({base},{self.register()},{scale})"
        self.emit(f"lea {operand}, {self.register(self.width(32))}")

    def indexed(self):
        index = self.pick(self.pool)
        self.emit(f"and $31, {sized(index, 32)}")
        place = f"{self.random.randrange(200)}(%rbx,{sized(index, 64)},{self.pick([1, 2, 4, 8])})"
        self.emit(f"add {place}, {self.register(self.width(8))}", reads=1)
        self.flags = ALL_FLAGS

    def multiply(self):
        bits = self.width()
        factor = self.pick(["", "$3, ", "$-1000, "])
        self.emit(f"imul {factor}{self.register(bits)}, {self.register(bits)}")
        self.flags = CARRY | OVERFLOW

    def rotate(self):
        name, count = self.pick(["rol", "ror"]), self.random.randrange(1, 8)
        self.emit(f"{name} ${count}, {self.register(self.width(8))}")
        self.flags = self.flags & ~OVERFLOW | CARRY

    def shift_by_register(self):
        name = self.pick(["shl", "shr", "sar", "rol", "ror"])
        self.emit(f"{name} %cl, {self.register(self.width(8))}")
        self.flags = 0

    def high_byte(self):
        first, second = self.pick(["%ah", "%ch", "%dl"]), self.pick(["%dh", "%al", "%ah"])
        self.emit(f"{self.pick(['mov', 'xchg'])} {first}, {second}")

    def unary(self):
        name = self.pick(["neg", "not", "inc", "dec", "bswap"])
        self.emit(f"{name} {self.register(self.width(32 if name == 'bswap' else 8))}")
        self.emit(self.pick(["cltd", "cqto", "cltq", "nop"]))

    def copy_vector(self):
        register = self.xmm()
        if self.random.randrange(2):
            self.emit(f"movups {self.place()}, {register}", reads=1)
        else:
            self.emit(f"pxor {register}, {register}")
        self.emit(f"movups {self.xmm()}, {self.place()}", writes=1)
