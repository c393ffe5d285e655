-- Strings, tables, sorting, floats and the collector: much of the C library, and many cache misses.
local words, counts = {}, {}
for i = 1, 20000 do
  local word = string.format("%x-%d", i * 7919 % 10007, i % 13)
  words[i] = word
  counts[word:sub(1, 2)] = (counts[word:sub(1, 2)] or 0) + 1
end
table.sort(words)
local text = table.concat(words, " ")
local _, dashes = text:gsub("%-1%d", "+")

local sum = 0
for i = 1, 20000 do sum = sum + math.sqrt(i) * math.sin(i) end
print(#text, dashes, counts["1a"], string.format("%.6f", sum))
