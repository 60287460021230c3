"""A machine with kernels and DKMS modules of its own, in a private mount namespace."""

import shlex
from pathlib import Path

from support.folders import fill

# As much of the kernel's build system as a module and its compile tests rely on.
KBUILD = """\
KERNELRELEASE = {release}
src = $(M)
obj = $(M)
NOSTDINC_FLAGS = -nostdinc
LINUXINCLUDE = -I$(CURDIR)/include -I$(CURDIR)/include/generated/uapi
KBUILD_CFLAGS = -D__KERNEL__ -DMODULE -ffreestanding -Wall -Werror
include $(M)/Kbuild
modules: $(obj-m:%.o=$(M)/%.ko)
.SECONDARY:
%.ko: %.o
\tcp $< $@
%.o: %.c
\t$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CFLAGS) $(ccflags-y) -c -o $@ $<
"""
VERSION_H = """\
#define LINUX_VERSION_CODE {code}
#define KERNEL_VERSION(a, b, c) (((a) << 16) + ((b) << 8) + (c))
"""


class Machine:
    def __init__(self, folder):
        self.modules, self.settings = folder / "modules", folder / "etc"
        self.tree, self.sources = folder / "dkms", folder / "src"
        for private in (self.modules, self.settings, self.tree, self.sources):
            private.mkdir(parents=True)

    def install_made_up_kernel(self, release, headers):
        make_headers(self.modules / release / "build", release, headers)

    def install_real_kernel(self, series):
        """Returns its release."""
        real = max(Path("/lib/modules").glob(f"{series}.*/build"))
        (self.modules / real.parent.name).mkdir()
        (self.modules / real.parent.name / "build").symlink_to(real.resolve())
        return real.parent.name

    def command(self, *words):
        """A command line that sees this machine's kernels and DKMS, and not the real ones."""
        places = {"/lib/modules": self.modules, "/etc/dkms": self.settings}
        places["/var/lib/dkms"] = self.tree
        mounts = [shlex.join(["mount", "--bind", str(own), at]) for at, own in places.items()]
        script = " && ".join([*mounts, 'exec "$@"'])
        return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *words]

    def dkms(self, *words):
        return self.command("/usr/sbin/dkms", *words, "--sourcetree", self.sources)


def make_headers(folder, release, headers):
    major, minor = map(int, release.split(".")[:2])
    version = f"VERSION = {major}\nPATCHLEVEL = {minor}\nSUBLEVEL = 0\n"
    files = {
        "Makefile": version + KBUILD.format(release=release),
        ".config": "CONFIG_MODULES=y\n",
        "include/config/kernel.release": f"{release}\n",
        "include/generated/autoconf.h": "#define CONFIG_MODULES 1\n",
        "include/generated/utsrelease.h": f'#define UTS_RELEASE "{release}"\n',
        "include/generated/uapi/linux/.keep": "",
        "include/linux/version.h": VERSION_H.format(code=(major << 16) + (minor << 8)),
    }
    return fill(folder, files | {f"include/linux/{name}": text for name, text in headers.items()})
