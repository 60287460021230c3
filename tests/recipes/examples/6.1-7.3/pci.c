#include <linux/aer.h>
#include <linux/iommu.h>
#include <linux/pci.h>
#include "example.h"

static void describe(struct pci_dev *pdev)
{
	int status = pci_request_region(pdev, 4, "other");

	say("mapped %d, others get %d", !!pcim_iomap_table(pdev)[4], status);
	if (!status)
		pci_release_region(pdev, 4);
}

static int probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	/* A device without the capability gave an error, which drivers only logged. */
	pci_enable_pcie_error_reporting(pdev);
	say("%d", pcim_iomap_regions(pdev, BIT(4), "own"));
	describe(pdev);
	pcim_iounmap_regions(pdev, BIT(4));
	describe(pdev);
	say("%d", pcim_iomap_regions_request_all(pdev, BIT(4), "own"));
	describe(pdev);
	say("again %d", pcim_iomap_regions_request_all(pdev, BIT(4), "own"));
	pci_disable_pcie_error_reporting(pdev);
	return 0;
}

/* QEMU's IDE controller. */
static const struct pci_device_id ids[] = { { PCI_DEVICE(0x8086, 0x7010) }, { } };
static struct pci_driver driver = { .name = "regions", .id_table = ids, .probe = probe };

static void run(void)
{
	must(!pci_register_driver(&driver), "register");
	pci_unregister_driver(&driver);
	say("IOMMU %d, domain %d", iommu_present(&pci_bus_type), !!iommu_domain_alloc(&pci_bus_type));
}
EXAMPLE(run);
