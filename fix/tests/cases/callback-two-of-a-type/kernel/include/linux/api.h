struct attribute { int id; };
{+struct link_params { struct attribute *outer; struct attribute *inner; };+}
struct link_ops { int (*create)([-struct attribute *outer, struct attribute *inner-]{+struct link_params *params+}); };
