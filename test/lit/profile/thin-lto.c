// ThinLTO renames a static function that another file comes to call, and differently in each build.
//
// RUN: %cc -O2 -flto=thin -DMAIN -c %s -o %t.plain.o && %cc -O2 -flto=thin %t.plain.o %s -o %t
// RUN: llvm-nm %t | grep -F count_up.llvm.
// RUN: seal run --unprotected --profile %t.profile --stats %t.before.json %t
// DEFINE: %{sealed} = %cc -O2 -g -flto=thin -fseal=stream -fseal-tune=hiscock -fseal-profile=%t.profile
// RUN: %{sealed} -DMAIN -c %s -o %t.o && %{sealed} %t.o %s -o %t && seal run --stats %t.json %t
// RUN: holds 'a.taken_branches < 0.2 * b.taken_branches' %t.json %t.before.json

void run(unsigned turns);

#ifdef MAIN
int main(int count, char **arguments) { run(100000 * count); }
#else
volatile unsigned seen;

__attribute__((noinline)) static void count_up(unsigned turns) {
  for (unsigned i = 0; i < turns; i++) {
    if (__builtin_expect(i % 1000 == 0, 1)) // only a profile knows better
      seen = 1, seen = 2;
    else
      seen = i;
  }
}

void run(unsigned turns) { count_up(turns + 1); }
#endif
