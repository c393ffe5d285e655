# crt0.o, libseal.a and libbuiltins.a for one variant. scripts/build-runtime runs this in a scratch
# folder, and sets CC, AR, CFLAGS, ISA and BUILTINS (compiler-rt's sources).

here := $(dir $(lastword $(MAKEFILE_LIST)))
vpath %.c $(here) $(here)isa/$(ISA)
vpath %.S $(here)isa/$(ISA)

# Left out: what needs an operating system, another ISA, or types that these targets lack.
unwanted := apple_versioning atomic% clear_cache crtbegin crtend emutls enable_execute_stack eprintf \
	gcc_personality_v0 os_version_check trampoline_setup
builtins := $(basename $(notdir $(wildcard $(BUILTINS)/*.c)))
builtins := $(filter-out $(unwanted),$(builtins))
builtins := $(foreach name,$(builtins),$(if $(findstring bf,$(name))$(findstring xf,$(name))$(findstring xc3,$(name)),,$(name)))
# What -msave-restore calls.
builtins += $(if $(filter riscv,$(ISA)),save restore)

all: crt0.o libseal.a libbuiltins.a

crt0.o: reset.o start.o
	$(CC) $(CFLAGS) -r $^ -o $@

libseal.a: $(addsuffix .o,atomic cpu cycles files host_call long_double memcpy memset process trap trap_entry)
	$(AR) rcs $@ $^

libbuiltins.a: $(builtins:%=builtin-%.o)
	$(AR) rcs $@ $^

builtin-%.o: $(BUILTINS)/%.c
	$(CC) $(CFLAGS) -ffreestanding -fforce-enable-int128 -w -c $< -o $@

builtin-%.o: $(BUILTINS)/$(ISA)/%.S
	$(CC) $(CFLAGS) -c $< -o $@

# Or their loops would become calls of themselves.
memcpy.o memset.o: override CFLAGS += -fno-builtin

%.o: %.c
	$(CC) $(CFLAGS) -Wall -Wextra -Werror -c $< -o $@

%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@
