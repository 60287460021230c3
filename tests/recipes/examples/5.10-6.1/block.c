#include <linux/bio.h>
#include <linux/blkdev.h>
#include "example.h"

MODULE_SOFTDEP("pre: brd");

static void describe(const char *what, unsigned int wanted, struct bio *bio)
{
	if (!bio) {
		say("%s of %u: none", what, wanted);
		return;
	}
	say("%s of %u: room %d, operation %u", what, wanted, bio->bi_max_vecs >= wanted, bio->bi_opf);
	bio_put(bio);
}

static void run(void)
{
	static const unsigned int counts[] = { 0, 1, 5, 256, 257, 65537 };
	static struct bio_set set;
	struct block_device *disk = blkdev_get_by_path("/dev/ram0", FMODE_READ, NULL);
	struct bio_vec parts[2];
	struct bio own;
	int at;

	if (!must(!IS_ERR(disk) && !bioset_init(&set, 4, 0, BIOSET_NEED_BVECS), "set up"))
		return;
	for (at = 0; at < ARRAY_SIZE(counts); at++) {
		describe("common", counts[at], bio_alloc(GFP_KERNEL, counts[at]));
		describe("own", counts[at], bio_alloc_bioset(GFP_KERNEL, counts[at], &set));
	}
	describe("no set", 3, bio_alloc_bioset(GFP_KERNEL, 3, NULL));
	bio_init(&own, parts, 2);
	say("room %u, table %d, operation %u", own.bi_max_vecs, own.bi_io_vec == parts, own.bi_opf);
	bio_set_dev(&own, disk);
	say("owner %d", own.bi_disk->private_data == disk->bd_disk->private_data);
	own.bi_opf = REQ_OP_WRITE;
	bio_reset(&own);
	say("room %u, operation %u", own.bi_max_vecs, own.bi_opf);
	bioset_exit(&set);
	blkdev_put(disk, FMODE_READ);
}
EXAMPLE(run);
