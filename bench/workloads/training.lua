-- What a profile of the interpreter is trained on: another program than the one that is measured.
local function gcd(a, b)
  if b == 0 then return a end
  return gcd(b, a % b)
end

local function depth(tree)
  if not tree then return 0 end
  return 1 + math.max(depth(tree.left), depth(tree.right))
end

local function insert(tree, key)
  if not tree then return { key = key } end
  if key < tree.key then tree.left = insert(tree.left, key) else tree.right = insert(tree.right, key) end
  return tree
end

local names, divisors, tree = {}, 0, nil
for i = 1, 400 do
  local key = (i * i * 7919 ~ i << 3) % 10007
  divisors = divisors + gcd(key, 5040 + i)
  tree = insert(tree, key)
  names[#names + 1] = ("item" .. key):reverse():sub(1, 3 + key % 5)
end
table.sort(names)

local line, seen, distinct = table.concat(names, ","), {}, 0
for name in line:gmatch("[^,]+") do
  if not seen[name] then seen[name], distinct = true, distinct + 1 end
end
print(divisors, depth(tree), distinct, #line:gsub("%d", function(digit) return 9 - digit end))
