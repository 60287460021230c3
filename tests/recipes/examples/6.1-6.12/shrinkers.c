#include "example.h"

struct cache {
	unsigned long objects, largest_batch;
	struct shrinker shrinker;
};

static unsigned long count(struct shrinker *shrinker, struct shrink_control *control)
{
	return container_of(shrinker, struct cache, shrinker)->objects;
}

static unsigned long scan(struct shrinker *shrinker, struct shrink_control *control)
{
	struct cache *cache = container_of(shrinker, struct cache, shrinker);
	unsigned long freed = min(cache->objects, control->nr_to_scan);

	cache->largest_batch = max(cache->largest_batch, control->nr_to_scan);
	cache->objects -= freed;
	return freed;
}

static void run(void)
{
	static struct cache cache = { .objects = 20 };

	cache.shrinker.count_objects = count;
	cache.shrinker.scan_objects = scan;
	cache.shrinker.seeks = DEFAULT_SEEKS;
	cache.shrinker.batch = 5;
	unregister_shrinker(&cache.shrinker);
	say("registered %d", register_shrinker(&cache.shrinker, "example-%d", 1));
	shell("echo 2 >/proc/sys/vm/drop_caches");
	say("left %lu, in batches of %lu", cache.objects, cache.largest_batch);
	unregister_shrinker(&cache.shrinker);
	cache.objects = 20;
	shell("echo 2 >/proc/sys/vm/drop_caches");
	say("left %lu", cache.objects);
}
EXAMPLE(run);
