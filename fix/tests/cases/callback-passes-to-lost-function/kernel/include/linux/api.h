typedef unsigned int u32;
union acpi_object { int type; };
typedef void (*wmi_notify_handler)([-u32 value-]{+union acpi_object *data+}, void *context);
int wmi_install_notify_handler(const char *guid, wmi_notify_handler handler, void *data);
[-int wmi_get_event_data(u32 event, void *out);-]
