// A slot opens the function, and follows the call. `pc` needs none.
//
// RUN: %cc -O1 -fseal=stream -fseal-iv=inline -S %s -o - -Rpass=seal-iv 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t
// RUN: %cc -O1 -fseal=stream -S %s -o - | not grep seal_slot

// REMARK: remark: twice: 2 IV slots take 24 bytes
// CHECK-LABEL: twice:
// CHECK: seal_slot
// CHECK-COUNT-3: nop
// CHECK: seal_body
// CHECK: {{jal|call}} value
// CHECK: seal_slot
// CHECK-COUNT-3: nop
// CHECK: seal_body
// CHECK-NOT: seal_slot

int value(void);
int twice(void) { return 2 * value(); }
