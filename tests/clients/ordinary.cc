// An everyday program, on which the counts should be callgrind's. It opens the library it is given.
#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace
{

struct Shape {
    virtual ~Shape() = default;
    virtual long area(long scale) const = 0;
};

struct Square : Shape {
    long area(long scale) const override
    {
        return scale * scale;
    }
};

struct Strip : Shape {
    long area(long scale) const override
    {
        return 3 * scale;
    }
};

__attribute__((noinline)) long interpret(unsigned operation, long value)
{
    switch (operation % 6) {
    case 0:
        return value + 1;
    case 1:
        return value / 3;
    case 2:
        return value ^ 0x55;
    case 3:
        return value % 1001;
    case 4:
        return value - 7;
    default:
        return value * 3 % 99991;
    }
}

} // namespace

int main(int argc, char **argv)
{
    void *library = dlopen(argv[argc - 1], RTLD_LAZY);
    auto *fibonacci = reinterpret_cast<long (*)(long)>(dlsym(library, "fibonacci"));
    long sum = fibonacci(15);
    dlclose(library);

    std::unique_ptr<Shape> shapes[] = {std::make_unique<Square>(), std::make_unique<Strip>()};
    std::map<std::string, long> counts;
    std::vector<unsigned> numbers(60000);
    unsigned seed = 1;
    for (unsigned &number : numbers) {
        number = (seed = seed * 1103515245 + 12345) >> 8;
        sum = interpret(number, sum + shapes[number >> 5 & 1]->area(number % 9));
        counts[std::to_string(number % 3000)]++;
    }
    std::sort(numbers.begin(), numbers.end());
    std::printf("%ld %zu %u\n", sum, counts.size(), numbers[100]);
}
