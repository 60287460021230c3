/* The target kernel of the drivers beside it. */
#define NULL ((void *)0)
#define THIS_MODULE (&this_module)
#define container_of(pointer, type, member) ({ \
	const typeof(((type *)0)->member) *inner = (pointer); \
	(type *)((char *)inner - __builtin_offsetof(type, member)); })

typedef unsigned long dma_addr_t;
typedef struct { int counter; } atomic_t;
typedef int (*irq_handler_t)(int irq, void *data);

struct module;
extern struct module this_module;
struct list_head { struct list_head *next; };
struct semaphore { int count; };
struct mutex { int owner; };
struct work { void (*run)(struct work *work); };
struct power { int state; };

struct device {
	const unsigned long flags;
	const unsigned char *address, *serial;
	struct mutex lock;
	struct power *power;
	atomic_t users;
	const struct bus_ops *ops;
	irq_handler_t handler;
};

struct bus_ops {
	int (*transfer)(struct device *dev, void *buffer);
	void (*reset)(struct device *dev, int hard);
};

struct device_driver {
	const char *name;
	int (*probe)(struct device *dev);
	void (*remove)(struct device *dev);
	const int *id_table;
	struct power defaults;
	int level;
};

struct attribute {
	const char *name;
	long (*show)(const struct device *dev, char *buffer);
};

#define DEVICE_ATTR(_name, _show) struct attribute dev_attr_##_name = { .name = #_name, .show = _show }
#define DEFINE_SEMAPHORE(name, count) struct semaphore name = { count }
#define MODULE_INFO(tag, text) static const char info_##tag[] __attribute__((used)) = #tag "=" text
#define MODULE_IMPORT_NS(name) MODULE_INFO(import, name)
#define INIT_WORK(work, function) do { (work)->run = (function); } while (0)
#define access_ok(address, size) ((address) && (size))
#define dev_warn(dev, text) log_device(dev, text)
#define setup_queue(dev, depth) __setup_queue(dev, depth, 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define barrier() do { } while (0)

enum speed { SPEED_LOW, SPEED_HIGH };
struct timespan { long seconds; };
static inline int is_ready(struct device *dev) { return dev != NULL; }
int checksum(const void *data, unsigned long size);

int printk(const char *format, ...) __attribute__((format(printf, 1, 2)));
void copy_bytes(void *to, const void *from, unsigned long size);
void down(struct semaphore *semaphore);
void *class_create(const char *name);
int map_region(struct device *dev, int bar, unsigned long size);
int set_owner(struct device *dev);
int request_irq(int irq, irq_handler_t handler);
int __setup_queue(struct device *dev, int *depth, int flags);
void unregister_device(struct device *dev);
struct device *register_device(const char *name);
int register_driver(struct device_driver *driver);
extern int (*power_off_hook)(int mode);

typedef char device_label[20];
struct file_state { int flags; };
struct file_ops { int (*get)(struct device *dev, struct file_state *state); };
int state_is_clean(const struct file_state *state);
