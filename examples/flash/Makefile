# Firmware that runs from flash with 64 KiB of RAM, and must fit a 96 KiB update slot.
#
#   seal keygen keys
#   make SEAL_KEYS=keys run

CC = sealcc
SEAL = -fseal=stream
CFLAGS = -Os $(SEAL) -ffunction-sections -fdata-sections
LDFLAGS = -T flash.ld -Wl,--gc-sections -Xseal --max-size=96K

logger: logger.c flash.ld
	$(CC) $(CFLAGS) $(LDFLAGS) $< -o $@

run: logger
	seal run --machine board.toml logger

.PHONY: run
