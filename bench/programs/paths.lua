-- LuaJIT: shortest paths on random grids, with a binary heap. Usage: paths.lua ROUNDS
local SIDE = 120

local function push(heap, item)
  local i = #heap + 1
  while i > 1 and heap[bit.rshift(i, 1)].cost > item.cost do
    heap[i] = heap[bit.rshift(i, 1)]
    i = bit.rshift(i, 1)
  end
  heap[i] = item
end

local function pop(heap)
  local top, last = heap[1], table.remove(heap)
  local size, i = #heap, 1
  while 2 * i <= size do
    local child = 2 * i
    if child < size and heap[child + 1].cost < heap[child].cost then child = child + 1 end
    if last.cost <= heap[child].cost then break end
    heap[i], i = heap[child], child
  end
  if size > 0 then heap[i] = last end
  return top
end

local function shortest(seed)
  local weights, best = {}, {}
  for cell = 1, SIDE * SIDE do
    seed = seed * 16807 % 2147483647
    weights[cell], best[cell] = 1 + seed % 9, math.huge
  end
  local heap, steps = { { cell = 1, cost = 0 } }, { 1, -1, SIDE, -SIDE }
  while #heap > 0 do
    local at = pop(heap)
    for _, step in ipairs(steps) do
      local cell = at.cell + step
      if weights[cell] and at.cost + weights[cell] < best[cell] then
        best[cell] = at.cost + weights[cell]
        push(heap, { cell = cell, cost = best[cell] })
      end
    end
  end
  return best[SIDE * SIDE]
end

local total = 0
for round = 1, tonumber(arg[1]) do total = total + shortest(round) end
print(total)
