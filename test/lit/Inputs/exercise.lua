-- Touches most of the interpreter and of the C library beneath it.
print(..., #io.read("a"), math.maxinteger, 7 // 2, 2 ^ 0.5, 1e15, -0.0, 0x7fp-3)
print(string.format("%.17g %8.3f %a %q %x", 0.1, math.pi, 1.5, "a\0\n", -1))
print(math.floor(math.sin(1) * 1e9), math.fmod(-7, 3), tonumber("1e-310"), math.exp(1))
print(pcall(function() error({ code = 1 }) end) == false, select(2, pcall(string.rep)))

local squares = coroutine.wrap(function()
  for i = 1, math.huge do coroutine.yield(i * i) end
end)
local words = {}
for i = 1, 3000 do words[i] = ("%d:%s"):format(squares() % 977, utf8.char(0x3b1 + i % 20)) end
table.sort(words)
print(table.concat(words, " "):gsub("(%d+):", function(n) return n // 7 end))
print(string.unpack("<i3dz", string.pack("<i3dz", -5, 1 / 3, "packed")))
print(load(string.dump(function(a) return a * 6 end))(7))

local file = assert(io.open("scratch", "w+b"))
file:write(("\0\255\r\n"):rep(5000))
print(file:seek("set", 19998), file:read(5):byte(1, -1))
file:close()
print(os.rename("scratch", "moved"), os.remove("moved"), io.open("moved"))
print(os.date("!%Y-%m-%d %H:%M", 1e9))
collectgarbage()
