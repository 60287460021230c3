"""A made-up API in three releases, and drivers that it breaks in each kind of way."""

from support.folders import fill

HEADER = """\
#ifndef LAMP_H
#define LAMP_H
struct lamp {{
\tint level;
\t{result} (*set)(struct lamp *lamp, int level);
}};
int lamp_set_level(struct lamp *lamp, int level);
{more}#endif
"""
ALIAS = "#define lamp_off(lamp) lamp_set_level(lamp, 0)\n"
FLICKER = "int lamp_flicker(struct lamp *lamp);\n"
FIRST, SECOND, THIRD = "1.0.0-test", "1.2.0-test", "1.10.0-test"
KERNELS = {
    FIRST: {"lamp.h": HEADER.format(result="void", more=ALIAS + FLICKER)},
    SECOND: {"lamp.h": HEADER.format(result="void", more=FLICKER)},
    THIRD: {"lamp.h": HEADER.format(result="int", more="")},
}

EXACT = "int desk_stop(struct lamp *lamp)\n{\n\treturn lamp_off(lamp);\n}\n"
UNFIXABLE = "int desk_alarm(struct lamp *lamp)\n{\n\treturn lamp_flicker(lamp);\n}\n"
TO_REVIEW = """\
static void desk_set(struct lamp *lamp, int level)
{
\tint err = lamp_set_level(lamp, level);

\tif (err < 0)
\t\treturn;
\tlamp->level = level;
}

struct lamp desk = { .set = desk_set };
"""


def driver(folder, *parts):
    text = "\n".join(["#include <linux/lamp.h>\n", *parts])
    return fill(folder, {"Kbuild": "obj-m := desk.o\n", "desk.c": text})
