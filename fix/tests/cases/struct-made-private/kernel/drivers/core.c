{+void *zone_priv(struct zone *z) { return z->data; }
EXPORT_SYMBOL(zone_priv);
int zone_id(struct zone *z) { return z->id; }
EXPORT_SYMBOL(zone_id);+}
