[-void queue_set_depth(struct queue *q, int depth);-]
{+struct queue_limits { int depth; };+}
