#include <linux/blkdev.h>
#include "example.h"

static char store[64 * 512];

static blk_qc_t transfer(struct bio *bio)
{
	struct bvec_iter at;
	struct bio_vec part;

	bio_for_each_segment(part, bio, at) {
		char *own = store + at.bi_sector * 512;
		char *theirs = page_address(part.bv_page) + part.bv_offset;

		if (bio_data_dir(bio) == WRITE)
			memcpy(own, theirs, part.bv_len);
		else
			memcpy(theirs, own, part.bv_len);
	}
	bio_endio(bio);
	return BLK_QC_T_NONE;
}

static const struct block_device_operations ops = {
	.submit_bio = transfer,
};

static void run(void)
{
	struct request_queue *made, *queue;
	struct gendisk *disk;

	made = blk_alloc_queue(NUMA_NO_NODE);
	queue = made;
	disk = alloc_disk(1);
	disk->major = 240;
	disk->fops = &ops;
	disk->queue = queue;
	strcpy(disk->disk_name, "tiny");
	set_capacity(disk, 64);
	add_disk(disk);
	shell("echo stored >/dev/tiny; head -n1 /dev/tiny; cd /sys/block/tiny; cat dev size range ext_range");
	say("%.6s", store);
	del_gendisk(disk);
	blk_cleanup_queue(queue);
	put_disk(disk);
	shell("ls /dev | grep -c tiny || true");
}
EXAMPLE(run);
