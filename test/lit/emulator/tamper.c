// A changed block stops the run as it enters the chip, before any of its instructions has an effect.
//
// DEFINE: %{run} = with-address %t.elf seal run --stats %t.json
// DEFINE: %{check} = FileCheck %s --implicit-check-not=!
// DEFINE: %{attacks} = exits-with 135 %{run} --tamper spoof:{victim} %t | %{check} \
// DEFINE:   && with-address %t.elf holds 'a.fault.address == {victim} and a.fault.cycle == a.cycles' %t.json \
// DEFINE:   && exits-with 135 %{run} --tamper splice:{victim}={twin}@100 %t | %{check} \
// DEFINE:   && %{run} --tamper spoof:{victim}@1G --tamper spoof:{twin} %t | grep '?!'

// RUN: %cc -O2 -fseal=stream -fseal-plain=%t.elf %s -o %t && %{attacks}
// RUN: %cc -O2 -fseal=line -fseal-plain=%t.elf %s -o %t && %{attacks}
// RUN: %cc -O2 -fseal=line -Xseal --mac=cbc -Xseal --block=128 -fseal-plain=%t.elf %s -o %t && %{attacks}
// RUN: %cc -O2 -fseal=line -Xseal --integrity-only -Xseal --block=16 -fseal-plain=%t.elf %s -o %t && %{attacks}
// CHECK: ?seal: error: {{.*}} integrity violation: wrong signature on the code block at 0x{{.*}}, cycle {{[0-9]+}})

// Without a signature unit, the changed instruction runs.
// RUN: %cc -O2 -fseal=stream -fseal-plain=%t.elf %s -o %t
// RUN: %{run} --machine hiscock --tamper spoof:{letter} %t | grep -F '? '
// RUN: sh -c "%{run} --max-cycles 1M --machine hiscock --tamper splice:{victim}={twin}@100 %t > %t.out; true"
// RUN: holds 'a.status != 135' %t.json && grep -a "?" %t.out && not grep -a "?!" %t.out
// RUN: sh -c "%{run} --max-cycles 1M --set code.engine=none --tamper splice:{victim}={twin}@100 %t > %t.out; true"
// RUN: holds 'a.status != 135' %t.json && grep -a "?" %t.out && not grep -a "?!" %t.out

// RUN: exits-with 125 seal run --tamper spoof:0x10 %t | grep 'not in external memory'
// RUN: exits-with 125 seal run --tamper flip:0x10 %t | grep 'write spoof:ADDR'

#include <seal/host.h>

#define CONSOLE (*(volatile char *)SEAL_HOST_CONSOLE)
#define OWN_BLOCK __attribute__((noinline, aligned(256)))

volatile char letter = '!';

OWN_BLOCK void victim(void) { CONSOLE = letter; }
OWN_BLOCK void twin(void) { CONSOLE = letter; }

OWN_BLOCK int main(void) {
  CONSOLE = '?';
  victim();
  return 0;
}
