"""Just enough of two real changes, which the table of facts knows, for made-up kernels."""

from support.folders import fill

# Tests use series with no source package, which would be unpacked for examples.
OLD = "int del_timer_sync(struct timer_list *timer);\nint del_timer(struct timer_list *timer);\n"
NEW = OLD.replace("del_timer", "timer_delete")
STOP = "void fan_stop(struct timer_list *timer)\n{\n\tdel_timer_sync(timer);\n}\n"
PAUSE = "void fan_pause(struct timer_list *timer)\n{\n\tdel_timer(timer);\n}\n"


def header(declarations):
    return {"timer.h": f"struct timer_list {{ int flags; }};\n{declarations}"}


def timer_driver(folder, *more):
    text = "\n".join(["#include <linux/timer.h>\n", STOP, *more])
    return fill(folder, {"Kbuild": "obj-m := fan.o\n", "fan.c": text})
