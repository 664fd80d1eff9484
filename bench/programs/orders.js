// node: objects, closures, maps, sorting and JSON. Usage: orders.js ROUNDS
let seed = 1;

function random(limit) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % limit;
}

function oneRound() {
  const orders = Array.from({ length: 5000 }, () => ({
    customer: `c${random(500)}`,
    items: Array.from({ length: 1 + random(4) }, () => ({ price: random(100), count: random(5) })),
  }));
  const totals = new Map();
  for (const { customer, items } of orders) {
    const sum = items.reduce((sofar, item) => sofar + item.price * item.count, 0);
    totals.set(customer, (totals.get(customer) ?? 0) + sum);
  }
  const ranking = [...totals].sort((a, b) => b[1] - a[1]);
  return JSON.parse(JSON.stringify(ranking))[0][1];
}

let total = 0;
for (let round = 0; round < Number(process.argv[2]); round++) total += oneRound();
console.log(total);
