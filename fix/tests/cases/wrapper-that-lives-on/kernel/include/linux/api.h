struct bus { int id; };
struct port { struct bus *bus; };
[-extern struct bus serial_bus;
static inline int uses_bus(struct port *port, struct bus *bus)
{
	return port->bus == bus;
}
static inline int is_serial(struct port *port)
{
	return uses_bus(port, &serial_bus);
}-]{+int is_serial(struct port *port);+}
