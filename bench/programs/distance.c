/* For lli: edit distances between random strings. Usage: distance ROUNDS */
#include <stdio.h>
#include <stdlib.h>

enum {
    LENGTH = 400
};

static void fill(char *text, unsigned *seed)
{
    for (int i = 0; i < LENGTH; i++) {
        *seed = *seed * 1103515245 + 12345;
        text[i] = "acgt"[*seed >> 30];
    }
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int distance(const char *from, const char *to)
{
    static int table[LENGTH + 1][LENGTH + 1];
    for (int i = 0; i <= LENGTH; i++)
        table[i][0] = table[0][i] = i;
    for (int i = 0; i < LENGTH; i++) {
        for (int j = 0; j < LENGTH; j++) {
            int edited = 1 + smaller(table[i][j], smaller(table[i][j + 1], table[i + 1][j]));
            table[i + 1][j + 1] = from[i] == to[j] ? table[i][j] : edited;
        }
    }
    return table[LENGTH][LENGTH];
}

int main(int argc, char **argv)
{
    char from[LENGTH], to[LENGTH];
    unsigned seed = 1;
    long total = 0;
    for (long round = argc > 1 ? atol(argv[1]) : 1; round > 0; round--) {
        fill(from, &seed);
        fill(to, &seed);
        total += distance(from, to);
    }
    printf("%ld\n", total);
    return 0;
}
