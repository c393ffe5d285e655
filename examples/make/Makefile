# An ordinary Makefile. To seal its program:
#
#   seal keygen keys
#   export SEAL_KEYS=keys
#   make CC=sealcc CFLAGS='-O2 -fseal=stream'
#   seal run checksum Makefile

CFLAGS ?= -O2

checksum: main.o crc32.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

main.o crc32.o: crc32.h

clean:
	$(RM) checksum *.o

.PHONY: clean
