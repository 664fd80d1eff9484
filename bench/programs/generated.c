/* The object that objects.c loads many times over. Its code needs no relocation. */
unsigned generated_00000000(unsigned value);

static inline unsigned rotate(unsigned value)
{
    return value << 5 | value >> 27;
}

unsigned generated_00000000(unsigned value)
{
    for (unsigned i = 0; i < 1000; i++) {
        if (value & 1)
            value = rotate(value) + i;
        else
            value = value / 2 * 33 + 1;
    }
    return value;
}
