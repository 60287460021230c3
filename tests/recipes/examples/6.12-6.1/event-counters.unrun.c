/* It is meant to differ in /sys. */
#include <linux/perf_event.h>
#include "example.h"

int add_unit(struct pmu *unit, struct device *parent);

int add_unit(struct pmu *unit, struct device *parent)
{
	unit->parent = parent;
	return perf_pmu_register(unit, "example", -1);
}
