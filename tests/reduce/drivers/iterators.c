#include <linux/api.h>

int count_children(struct device *parent)
{
	struct device *child;
	int count = 0;

	for_each_child(parent, child, sibling) { // unknown-function for_each_child
		if (!child)
			continue;
		count++;
	}
	return count;
}

int reset_children(struct device *parent)
{
	struct device *child;

	for_each_child(parent, child, sibling) // unknown-function for_each_child
		set_owner(child);
	return 0;
}
