"""Prints a C program whose functions each branch over about as much as a branch can reach."""

import sys

reach, nop = (1 << 17, "nop") if sys.argv[1] == "mipsel" else (1 << 12, "xori t0, t0, 64")
LOOPS = 6

print("#include <stdio.h>\nvolatile int count;")
sizes = range(reach - 400, reach + 40, 40)
for size in sizes:
    filler = f'"{nop}\\n"' * (size // 4)
    print(f"__attribute__((noinline)) void over_{size}(int go) {{ if (__builtin_expect(go, 1)) {{")
    print(f'  __asm__ volatile({filler} ::: "{"$8" if nop == "nop" else "t0"}");')
    print('  __asm__ volatile("1: nop\\n2: nop\\n3: nop");')
    print("  do count++; while (count & 1);\n" * LOOPS, "} count += 2; }")
print("int main(void) { int wrong = 0;")
for size in sizes:
    print(f"  count = 0; over_{size}(0); over_{size}(1); wrong += count != {4 + 2 * LOOPS};")
print('  printf("%d wrong\\n", wrong); }')
