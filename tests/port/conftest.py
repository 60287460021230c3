import pytest

from support.kernel import Kernel

BUS = """\
#ifndef BUS_H
#define BUS_H

struct bus {
\tint speed;
\tint flags;
};

struct bus_driver {
\tconst char *name;
\tint (*read)(struct bus *bus, int size);
};

int bus_reset(struct bus *bus);

int bus_send(struct bus *bus, int word);

#endif
"""


@pytest.fixture
def kernel(history):
    """A kernel that has only `linux/bus.h`, and no tag yet."""
    history.commit("Add the bus", {"include/linux/bus.h": BUS})
    return Kernel(history)
