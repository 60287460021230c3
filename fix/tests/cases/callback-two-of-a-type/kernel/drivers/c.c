static int c_create([-struct attribute *outer, struct attribute *inner-]{+struct link_params *params+})
{
{+	struct attribute *outer = params->outer;
	struct attribute *inner = params->inner;
+}	return outer->id + inner->id;
}
struct link_ops c_ops = { .create = c_create };
