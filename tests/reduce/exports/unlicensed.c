#include <linux/module.h>

MODULE_DESCRIPTION("States no licence");
