// Hiscock's Figure 3: the PIN check's six basic blocks merge into two superblocks.
//
// RUN: %cc -O1 -fseal=stream -fseal-superblocks=merge -S %s -o - -Rpass=seal 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=MERGE < %t.remarks
// RUN: %cc -O1 -fseal=stream -fseal-superblocks=none -c %s -o %t.o -Rpass=seal 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE

// MERGE: remark: check_pin: 6 basic blocks form 2 superblocks
// MERGE-NOT: added a jump
// NONE: remark: check_pin: 6 basic blocks form 6 superblocks
// NONE-COUNT-4: added a jump
// NONE-NOT: added a jump

// CHECK-LABEL: check_pin:
// CHECK: seal_start
// CHECK-NOT: seal_start
// CHECK-COUNT-4: bne {{.*}}, [[FAIL:.*BB0_[0-9]+]]
// CHECK-NOT: seal_start
// CHECK: [[FAIL]]:
// CHECK-NEXT: seal_start
// CHECK-NOT: seal_start

#define LIKELY(condition) __builtin_expect(condition, 1)

// The volatile result keeps the two returns apart, as in the paper's figure.
void check_pin(const int *pin, volatile int *accepted, volatile char *refused) {
  if (LIKELY(pin[0] == 1) && LIKELY(pin[1] == 2) && LIKELY(pin[2] == 3) && LIKELY(pin[3] == 4))
    *accepted = 1;
  else
    *refused = 1;
}
