// Call-heavy C++: a tree interpreter with a virtual call for each node. Usage: calls ROUNDS
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>

namespace
{

struct Expression {
    virtual ~Expression() = default;
    virtual unsigned evaluate(unsigned argument) const = 0;
};

using Tree = std::unique_ptr<Expression>;

struct Argument : Expression {
    unsigned evaluate(unsigned argument) const override
    {
        return argument;
    }
};

template <typename Operation> struct Binary : Expression {
    Tree left, right;

    unsigned evaluate(unsigned argument) const override
    {
        return Operation()(left->evaluate(argument), right->evaluate(argument + 1));
    }
};

Tree grow(std::minstd_rand &random, int depth);

template <typename Operation> Tree grow_binary(std::minstd_rand &random, int depth)
{
    auto node = std::make_unique<Binary<Operation>>();
    node->left = grow(random, depth - 1);
    node->right = grow(random, depth - 1);
    return node;
}

Tree grow(std::minstd_rand &random, int depth)
{
    if (depth == 0)
        return std::make_unique<Argument>();
    switch (random() % 3) {
    case 0:
        return grow_binary<std::plus<>>(random, depth);
    case 1:
        return grow_binary<std::multiplies<>>(random, depth);
    default:
        return grow_binary<std::bit_xor<>>(random, depth);
    }
}

} // namespace

int main(int argc, char **argv)
{
    std::minstd_rand random;
    unsigned total = 0;
    for (long round = argc > 1 ? std::atol(argv[1]) : 1; round > 0; round--) {
        Tree tree = grow(random, 9);
        for (unsigned argument = 0; argument < 100; argument++)
            total += tree->evaluate(argument);
    }
    std::printf("%u\n", total);
}
