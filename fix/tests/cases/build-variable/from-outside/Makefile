obj-m := driver.o
all:
	$(MAKE) EXTRA_CFLAGS=-DA
{+
# Kbuild no longer reads EXTRA_CFLAGS.
ccflags-y += $(EXTRA_CFLAGS)
+}