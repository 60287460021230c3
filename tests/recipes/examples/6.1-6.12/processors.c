#include <asm/cpu_device_id.h>
#include "example.h"

static const struct x86_cpu_id known[] = {
	X86_MATCH_INTEL_FAM6_MODEL(SKYLAKE, 7),
	X86_MATCH_INTEL_FAM6_MODEL(ATOM_GOLDMONT, NULL),
	X86_MATCH_INTEL_FAM6_MODEL(ALDERLAKE_N, NULL),
	X86_MATCH_INTEL_FAM6_MODEL(GRANDRIDGE, NULL),
	X86_MATCH_INTEL_FAM6_MODEL(SIERRAFOREST_X, NULL),
	X86_MATCH_INTEL_FAM6_MODEL(ATOM_AIRMONT_MID, NULL),
	{ }
};

static void run(void)
{
	const struct x86_cpu_id *own;

	for (own = known; own->family; own++)
		say("%u %u %x: %lu", own->vendor, own->family, own->model, own->driver_data);
	say("matches %d", !!x86_match_cpu(known));
	say("package %u, core %u", boot_cpu_data.phys_proc_id, boot_cpu_data.cpu_core_id);
	say("threads %d", smp_num_siblings);
}
EXAMPLE(run);
