; Hiscock's Figure 4: BB2 is jumped to from BB0, so BB1 may not fall into it.
;
; RUN: %cc -O1 -Xclang -disable-llvm-passes -w -fseal=stream -fseal-superblocks=merge -S %s -o - | FileCheck %s
; RUN: %cc -O1 -Xclang -disable-llvm-passes -w -fseal=line -S %s -o - | FileCheck %s --check-prefix=LINE
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %cc -O1 -Xclang -disable-llvm-passes -w -fseal=stream -fseal-superblocks=merge -c %s -save-stats
; RUN: FileCheck %s --check-prefix=STATS < figure-4.stats

; CHECK: beqz {{.*}}, [[BB2:.*BB0_2]]
; CHECK: {{^[[:space:]]+}}j [[BB2]]
; CHECK: [[BB2]]:
; CHECK-NOT: sw
; CHECK: seal_start

; LINE-NOT: {{^[[:space:]]+j[[:space:]]|seal_start}}

; STATS-DAG: "seal-fall-throughs.NumJumps": 1
; STATS-DAG: "seal-superblocks.NumMerged": 1
; STATS-DAG: "seal-superblocks.NumSuperblocks": 2

define void @figure4(i32 %flag, ptr %out) {
bb0:
  %skip = icmp eq i32 %flag, 0
  br i1 %skip, label %bb2, label %bb1
bb1:
  store volatile i32 %flag, ptr %out
  br label %bb2
bb2:
  store volatile i32 1, ptr %out
  store volatile i32 2, ptr %out
  store volatile i32 3, ptr %out
  ret void
}
