-- Calls, tables, strings and the collector, in roughly equal parts.
local seed = 12345
local function random(limit)
  seed = (seed * 1103515245 + 12345) & 0x7fffffff
  return (seed >> 8) % limit + 1
end

local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local words, counts = {}, {}
for i = 1, 600 do
  local word = string.char(96 + random(26), 96 + random(26)):rep(random(3))
  words[i], counts[word] = word, (counts[word] or 0) + 1
end
table.sort(words)

local text, sum = table.concat(words, " "), 0
for word in text:gmatch("%a+") do sum = (sum * 31 + counts[word] + word:byte()) % 1000003 end
print(fibonacci(18), #text, sum, select(2, text:gsub("[aeiou]", string.upper)))
