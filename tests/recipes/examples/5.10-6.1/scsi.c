#include <linux/platform_device.h>
#include <scsi/scsi.h>
#include <scsi/scsi_cmnd.h>
#include <scsi/scsi_device.h>
#include <scsi/scsi_host.h>
#include "example.h"

static int queue_lck(struct scsi_cmnd *command, void (*done)(struct scsi_cmnd *))
{
	static u8 identity[36] = { TYPE_PROCESSOR, 0, 2, 2, 31, 0, 0, 0, 'E', 'X' };

	command->SCp.this_residual = sizeof(identity);
	command->SCp.phase = command->cmnd[0];
	if (command->SCp.phase == INQUIRY)
		scsi_sg_copy_from_buffer(command, identity, command->SCp.this_residual);
	command->result = 0;
	done(command);
	return 0;
}
static DEF_SCSI_QCMD(queue)

static ssize_t label_show(struct device *dev, struct device_attribute *attribute, char *text)
{
	return sprintf(text, "label of a %s\n", scsi_is_sdev_device(dev) ? "device" : "host");
}
static DEVICE_ATTR_RO(label);
static struct device_attribute *labels[] = { &dev_attr_label, NULL };

static struct scsi_host_template template = {
	.name = "example",
	.proc_name = "example",
	.queuecommand = queue,
	.can_queue = 1,
	.this_id = -1,
	.sg_tablesize = 1,
	.shost_attrs = labels,
	.sdev_attrs = labels,
};

static void run(void)
{
	struct Scsi_Host *host = scsi_host_alloc(&template, 0);

	host->unchecked_isa_dma = 0;
	say("bounces %d", host->unchecked_isa_dma);
	if (!must(!scsi_add_host(host, NULL), "add a host"))
		return;
	say("found %d", scsi_add_device(host, 0, 0, 0));
	shell("cat /sys/class/scsi_host/*/label; cd /sys/class/scsi_device/*/device; cat label type");
	scsi_remove_host(host);
	scsi_host_put(host);
}
EXAMPLE(run);
