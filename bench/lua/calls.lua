-- Calls, closures and integer arithmetic: mostly the interpreter's own loop.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function counter()
  local total = 0
  return function(step) total = (total * 31 + step) % 1000003; return total end
end

local mix, last = counter(), 0
for i = 1, 300000 do last = mix(i) end
print(fibonacci(27), last)
