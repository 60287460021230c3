struct config { int width; };
{+struct state { struct config *pads; };+}
struct ops { int (*get)(struct [-config-]{+state+} *given); };
int height_of(struct [-config-]{+state+} *given);
