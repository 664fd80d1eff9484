// Code with nested and scattered inlining, for the symbolizer. It needs no headers or libraries.
namespace shapes
{
template <typename Number> inline Number square(Number value)
{
    return value * value;
}

struct Circle {
    volatile int radius;
    int area() const;
};

inline int Circle::area() const
{
    int side = radius;
    return side < 0 ? radius : 3 * square(side) + square(radius);
}
} // namespace shapes

extern "C" int sum_areas(const shapes::Circle *circles, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += circles[i].area() ^ shapes::square(sum);
    return sum;
}

// With one section, ranges count from the start of the unit; with two, they are absolute.
#ifdef TWO_SECTIONS
#define PLACE __attribute__((section(".ltext")))
#else
#define PLACE
#endif

extern "C" PLACE long two_squares(volatile long *values)
{
    return shapes::square(values[0]) - shapes::square(values[1]);
}
