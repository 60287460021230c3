[-void unregister_lamp(struct lamp *l);-]
{+void lamp_register(struct lamp *l);+}
