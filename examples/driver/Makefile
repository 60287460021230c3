# KDIR is the example kernel's tree.
export KDIR ?= ../kernel
CFLAGS = -std=gnu11 -ffreestanding -nostdinc -Wall -Werror

lamp.o: lamp.c
	$(CC) $(CFLAGS) -I"$$KDIR/include" -c -o $@ $<
