// An exception passes through qsort and bsearch, and through a profile's copies of them.
//
// DEFINE: %{build} = %cxx -O2 -fseal=stream -mllvm -seal-costs=18,0 %s -o %t
// RUN: %{build} && seal run --profile %t.profile %t | FileCheck %s
// RUN: %{build} -fseal-profile=%t.profile -Rpass=seal-specialise 2>&1 | FileCheck %s --check-prefix=COPIED
// RUN: seal run %t | FileCheck %s
// COPIED-DAG: made a copy of qsort
// COPIED-DAG: made a copy of bsearch

// This link compiles the library's own two again.
// RUN: %{build} -fseal-profile=%t.profile -fno-builtin && seal run %t | FileCheck %s

// CHECK: unwound sort
// CHECK-NEXT: caught -1
// CHECK-NEXT: unwound search
// CHECK-NEXT: caught -1

#include <cstdio>
#include <cstdlib>

constexpr int count = 3000;
int values[count];

struct Announcer {
  const char *what;
  ~Announcer() { std::printf("unwound %s\n", what); }
};

inline int order(const void *left, const void *right) {
  const int first = *static_cast<const int *>(left), second = *static_cast<const int *>(right);
  if (first < 0 || second < 0)
    throw -1;
  return first - second;
}

int main() {
  try {
    const Announcer announcer{"sort"};
    for (int least = 2;; least--) {
      for (int i = 0; i < count; i++)
        values[i] = least + (i * 7919 % count);
      std::qsort(values, count, sizeof *values, order);
    }
  } catch (int thrown) {
    std::printf("caught %d\n", thrown);
  }
  try {
    const Announcer announcer{"search"};
    for (int i = 0; i < count; i++)
      values[i] = i;
    for (int key = count - 1; std::bsearch(&key, values, count, sizeof *values, order); key--) {
    }
  } catch (int thrown) {
    std::printf("caught %d\n", thrown);
  }
}
