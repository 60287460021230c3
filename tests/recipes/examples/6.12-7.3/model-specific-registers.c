#include <asm/msr.h>
#include "example.h"

static void run(void)
{
	/* The guest's 64-bit programs never enter the kernel through this address. */
	u32 number = MSR_CSTAR, low, high, was_low, was_high;
	int negative = -16;

	say("%d", rdmsr_on_cpu(0, number, &was_low, &was_high));
	say("%d", wrmsr_on_cpu(0, number, negative, 0x12));
	rdmsr_on_cpu(0, number, &low, &high);
	say("%x %x", high, low);
	say("%d", wrmsr_safe_on_cpu(0, number, 1, negative));
	say("%d", rdmsr_safe_on_cpu(0, number, &low, &high));
	say("%x %x", high, low);
	say("no such processor %d", rdmsr_safe_on_cpu(1, number, &low, &high));
	say("%x %x", high, low);
	native_write_msr(number, negative, 0x34);
	say("%llx", native_read_msr(number));
	__wrmsr(number, 2, negative);
	say("%llx", native_read_msr(number));
	wrmsr_on_cpu(0, number, was_low, was_high);
}
EXAMPLE(run);
