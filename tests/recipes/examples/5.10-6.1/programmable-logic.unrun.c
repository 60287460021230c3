/* Debian's kernels have no FPGA framework, so nothing here may be linked. */
#include <linux/fpga/fpga-bridge.h>
#include <linux/fpga/fpga-mgr.h>
#include "example.h"

static __maybe_unused int add_manager(struct device *dev, const struct fpga_manager_ops *operations)
{
	struct fpga_manager *manager = devm_fpga_mgr_create(dev, "manager", operations, NULL);

	return manager ? fpga_mgr_register(manager) : -ENOMEM;
}

static __maybe_unused int add_bridge(struct device *dev, const struct fpga_bridge_ops *operations)
{
	struct fpga_bridge *bridge = devm_fpga_bridge_create(dev, "bridge", operations, NULL);

	return bridge ? fpga_bridge_register(bridge) : -ENOMEM;
}
