"""The build is worked out from the project's root, and is held to what it really compiled."""

import pytest

from prequel._library import confinement
from prequel._library.porting import AUTO, PortJob, porting
from support.commands import error_of, run, run_json
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, SECOND, driver

CONF = "PACKAGE_NAME=desk\nPACKAGE_VERSION=1\n"
KBUILD_CALL = "\t$(MAKE) -C /lib/modules/$(shell uname -r)/build M=$(CURDIR) modules\n"
NEEDS_VERSION = '#include "version.h"\nconst char *desk_version = VERSION;\n'
MAKES_VERSION = "version.h:\n\techo '#define VERSION \"1\"' > $@\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def port(machine, project):
    return machine.command("prequel", "port", "--from", FIRST, "--to", SECOND)


def assert_ported(report, symbols=("lamp_off",)):
    assert [issue["symbol"] for issue in report["issues"]] == list(symbols)
    assert [kernel["builds"] for kernel in report["kernels"]] == [True, True]


def test_a_makefile_that_installs_changes_nothing(port, project, machine):
    install = f"install:\n\ttouch /lib/modules/{SECOND}/desk.ko\n"
    build = "modules:\n\t$(MAKE) -C $(KDIR) M=$(CURDIR) modules\n"
    files = {"dkms.conf": CONF + 'MAKE="make KDIR=$kernel_source_dir"\n'}
    fill(driver(project, EXACT), files | {"Makefile": f"all: modules install\n{build}{install}"})
    before = contents(machine.modules)
    assert_ported(run_json(*port))
    assert contents(machine.modules) == before


@pytest.mark.parametrize(
    ("recipe", "fault"),
    [
        (f"\t$(MAKE) -C /lib/modules/{FIRST}/build M=$(CURDIR)\n", f"compiles for {FIRST}"),
        (KBUILD_CALL, "running kernel"),
        ("\t@echo try make modules\n", "did not make desk.ko"),
    ],
)
def test_a_dkms_conf_that_misses_the_target_gives_way_to_kbuild(port, project, recipe, fault):
    fill(driver(project, EXACT), {"dkms.conf": CONF + "MAKE=make", "Makefile": f"all:\n{recipe}"})
    assert fault in run(*port).stderr
    assert_ported(run_json(*port))


def test_a_program_that_fails_for_the_target_does_not_hide_the_module(port, project):
    files = {
        "dkms.conf": CONF + 'MAKE="make KDIR=$kernel_source_dir KVER=$kernelver"\n',
        "Makefile": f"all:\n\tcc $(if $(filter {SECOND},$(KVER)),-DNEW) -c tool.c\n"
        "\t$(MAKE) -C $(KDIR) M=$(CURDIR) modules\n",
        "tool.c": "#ifdef NEW\n#include <no-such-library.h>\n#endif\n",
    }
    fill(driver(project, EXACT), files)
    assert "stops at tool.c" in run(*port).stderr
    assert_ported(run_json(*port))


@pytest.mark.parametrize("build", ["true", f"make -C /lib/modules/{FIRST}/build M=$PWD"])
def test_a_given_build_that_misses_the_target_gives_way_or_fails(port, project, build):
    driver(project, EXACT)
    assert_ported(run_json(*port, "--build", build))
    (project / "Kbuild").write_text("")
    assert "could not be built" in error_of(*port, "--build", "true")


def test_a_header_that_make_generates_is_made_and_never_replaced(port, project):
    files = {"dkms.conf": CONF, "Makefile": f"all: version.h\n{KBUILD_CALL}{MAKES_VERSION}"}
    fill(driver(project, NEEDS_VERSION, EXACT), files)
    assert_ported(run_json(*port))

    report = run_json(*port, "--build", f"make -C /lib/modules/{SECOND}/build M=$PWD")
    [issue] = report["issues"]
    assert "must generate it" in issue["details"]["advice"] and not report["patch"]["diff"]


def test_configure_runs_first_and_git_describe_finds_the_repository(port, project):
    configure = '#!/bin/sh\n# --with-kernel=DIR\necho "#define VERSION \\"$(git describe)\\"" >'
    check = '_Static_assert(sizeof(VERSION) == sizeof("v1.5"), "");\n'
    driver(project / "linux/module", NEEDS_VERSION, check, EXACT)
    fill(project, {"configure": f"{configure} linux/module/version.h\n"})
    (project / "configure").chmod(0o755)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for words in ("init -q", "add .", "commit -qm start", "tag -am first v1.5"):
        run(*git, *words.split())
    assert_ported(run_json(*port))


def test_a_header_beside_the_driver_s_folder_is_found(port, project):
    driver(project / "driver", '#include "desk.h"\n', EXACT)
    kbuild = "obj-m := desk.o\nccflags-y += -I$(src)/../include\n"
    fill(project, {"include/desk.h": "", "driver/Kbuild": kbuild})
    assert_ported(run_json(*port, cwd=project / "driver"))


def test_every_module_that_built_before_is_ported(port, project):
    driver(project / "one", EXACT)
    driver(project / "two", EXACT)
    driver(project / "ancient", "#error needs Linux 0.99\n", EXACT)
    done = run(*port, "--no-compat", "--patch", "-")
    assert "+++ b/one/desk.c" in done.stdout and "+++ b/two/desk.c" in done.stdout
    assert "Leaving out the module in ancient" in done.stderr and "ancient" not in done.stdout


@pytest.mark.parametrize("start", [".", "driver"])
def test_the_patch_of_a_linked_source_applies(port, project, tmp_path, start):
    driver(project / "driver", EXACT)
    (project / "common").mkdir()
    (project / "driver/desk.c").rename(project / "common/desk.c")
    (project / "driver/desk.c").symlink_to("../common/desk.c")
    assert_ported(run_json(*port, "--patch", tmp_path / "fix.diff", cwd=project / start))
    run("git", "apply", tmp_path / "fix.diff")
    assert (project / "driver/desk.c").is_symlink() and not run_json(*port)["issues"]


def test_an_error_that_the_old_kernel_gives_too_is_no_api_change(port, project, machine):
    for release in (FIRST, SECOND):
        fill(machine.modules / release, {"build/include/linux/shade.h": "#define SHADES 3\n"})
    driver(project, "int desk_shades = SHADES;\n", EXACT)
    report = run_json(*port)
    issues = {issue["symbol"]: issue for issue in report["issues"]}
    assert issues["SHADES"]["kind"] == "build-setup" and "shade.h" not in report["patch"]["diff"]
    assert f"{FIRST} gives this error too" in issues["SHADES"]["details"]["advice"]
    assert issues["lamp_off"]["fix"]["safety"] == "exact"


def test_what_is_lacking_is_named(port, project):
    fill(project, {"desk.c": ""})
    assert "no Kbuild file or Makefile that sets obj-m" in error_of(*port)
    fill(project, {"dkms.conf": "if then\n"})
    assert "syntax error" in error_of(*port)


def test_with_no_means_to_confine_only_kbuild_runs(machine, project, tmp_path, monkeypatch):
    trap = f"touch {tmp_path}/ran\n"
    fill(driver(project, EXACT), {"dkms.conf": trap + CONF, "Makefile": f"all:\n\t{trap}"})
    monkeypatch.setattr(confinement, "mechanism", lambda: None)
    old, new = (str(machine.modules / release / "build") for release in (FIRST, SECOND))
    said = []
    job = PortJob(project, from_revision=old, targets=[new], build=AUTO, compat="none")
    with porting(job, said.append) as patch:
        assert patch({}).report["patch"]["builds"]
    assert "cannot confine" in said[0] and not (tmp_path / "ran").exists()
