[-struct zone { int id; void *data; };-]
{+struct zone;
void *zone_priv(struct zone *z);
int zone_id(struct zone *z);+}
void zone_update(struct zone *z);
