"""One boot: packs a driver into an initramfs, runs QEMU, and gives back what the guest said."""

import os
import secrets
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Literal

from prequel._library.boot.host import QEMU, CannotBoot, Image, program, static_busybox
from prequel._library.boot.module_file import ModuleFile, name_of, unpacked
from prequel._library.boot.trial import Trial
from prequel._library.scratch import scratch_folder

STARTING_PATIENCE = 300
MOST_OUTPUT = 16 << 20
POLL_SECONDS = 0.25
SHARING_MODULES = ("virtio_pci", "9pnet_virtio", "9p")
MODULE_ADDRESSES = "0xffffffffc0000000..0xffffffffff000000"
MACHINE = (
    *("-nodefaults", "-no-user-config", "-display", "none", "-no-reboot", "-nic", "none"),
    *("-accel", "tcg", "-cpu", "max,la57=off", "-m", "1G"),
    *("-serial", "file:log", "-serial", "file:report"),
    *("-chardev", "file,id=stages,path=qemu,append=on", "-serial", "chardev:stages"),
    *("-d", "in_asm", "-dfilter", MODULE_ADDRESSES),
)
COMMAND_LINE = (
    "console=ttyS0 console_msg_format=syslog quiet oops=panic panic=-1 printk.time=0 "
    "printk.devkmsg=on "
    # These only cost time under emulation,
    "mitigations=off cryptomgr.notests "
    # and these would blame the driver for a slow host.
    "nowatchdog no_timer_check tsc=reliable rcupdate.rcu_cpu_stall_suppress=1"
)

Ending = Literal["finished", "crashed", "hung", "flooded"]


@dataclass(frozen=True)
class Transcript:
    sections: Sequence[tuple[str, str, str]]
    """Each has a kind, a subject and a text, as init.sh wrote them."""
    log: Sequence[str]
    """The kernel's messages since the driver began to load, each after its `<level>`."""
    ending: Ending
    translated: Sequence[str]
    """QEMU's log of modules' code: before the first load, during each, and after the last."""

    @property
    def asked(self) -> list[str]:
        """The names and aliases of the modules that the kernel looked for as the driver loaded."""
        return [it for kind, _, text in self.sections if kind == "asked" for it in text.split()]


def needed_files(image: Image, modules: Sequence[ModuleFile], others: Iterable[str]) -> list[Path]:
    """The kernel's modules that the driver links to, and those with the other names or aliases."""
    own = {module.name for module in modules}
    needs = [need for module in modules for need in module.needs if need not in own]
    files = image.modules_for([*needs, *others])
    return [path for path in files if name_of(path) not in own]


def boot(
    image: Image,
    modules: Sequence[ModuleFile],
    asked: Sequence[str],
    trial: Trial,
    tick: Callable[[], None],
) -> Transcript:
    """`asked` are aliases of modules to load first.

    `tick` is called often, and may raise an exception to stop the guest.
    """
    qemu, mark = program(QEMU), secrets.token_hex(8)
    shares = _shares(image, trial.script) if trial.script else {}
    with scratch_folder() as folder:
        lists = {"mark": [mark], "shares": shares}
        needed = needed_files(image, modules, [*asked, *(SHARING_MODULES if shares else ())])
        _pack(folder, needed, modules, trial.script, lists)
        command = [qemu, *MACHINE, "-kernel", str(image.file.absolute()), "-initrd", "initramfs"]
        command += ["-append", COMMAND_LINE]
        for tag, path in shares.items():
            place = str(path).replace(",", ",,")
            options = f"mount_tag={tag},security_model=none,readonly=on,multidevs=remap"
            command += ["-virtfs", f"local,id=fs{len(command)},path={place},{options}"]
        stopped = _run(command, folder, mark, trial.patience, tick)
        report, log, said = (_text(folder / name) for name in ("report", "log", "qemu"))
    sections = []
    for part in report.split(f"\n{mark} ")[1:]:
        head, _, text = part.partition("\n")
        kind, _, subject = head.partition(" ")
        sections.append((kind, subject, text))
    kinds = [kind for kind, _, _ in sections]
    if "ready" not in kinds:
        last = (said.strip() or log.strip() or "it printed nothing").splitlines()[-1]
        raise CannotBoot(f"{image.release} does not start under QEMU ({last})")
    ending: Ending = "finished" if "end" in kinds else stopped or "crashed"
    messages = log.partition(mark)[2].partition(mark)[0].splitlines()
    return Transcript(sections, messages, ending, said.split("\f"))


def _shares(image: Image, script: Path) -> dict[str, Path]:
    """The folders that a script may read, by their places in the guest."""
    folders = {
        "/usr": Path("/usr"),
        "/etc/alternatives": Path("/etc/alternatives"),
        "/test": script.resolve().parent,
    }
    if image.root != Path("/"):
        folders["/usr/lib/modules"] = image.modules.parent
    return {place: folder for place, folder in folders.items() if folder.is_dir()}


def _pack(
    folder: Path,
    needed: Sequence[Path],
    modules: Sequence[ModuleFile],
    script: Path | None,
    lists: Mapping[str, Iterable[str]],
) -> None:
    busybox, own = static_busybox(), [module.name for module in modules]
    files = {f"needed/{name_of(path)}.ko": unpacked(path) for path in needed}
    names = {text for module in modules for text in module.strings if "\n" not in text}
    lists = {**lists, "needed": [f"/{name}" for name in files], "modules": own}
    lists["names"] = ["/", *names]
    if script:
        text = script.read_bytes()
        files["trial/script"] = text if text.startswith(b"\x7fELF") else _as_shell_reads(text)
    files |= {f"modules/{module.name}.ko": unpacked(module.path) for module in modules}
    files |= {f"trial/{name}": _lines(lines) for name, lines in lists.items()}
    files["init"] = resources.files(__package__).joinpath("init.sh").read_bytes()
    files["busybox/busybox"] = busybox.read_bytes()
    root = folder / "root"
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
        (root / name).chmod(0o755)
    listing = _lines(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    with (folder / "initramfs").open("wb") as archive:
        command = [str(busybox), "cpio", "-o", "-H", "newc"]
        subprocess.run(
            command, cwd=root, input=listing, stdout=archive, stderr=subprocess.DEVNULL, check=True
        )
    shutil.rmtree(root)


def _as_shell_reads(script: bytes) -> bytes:
    """An editor may have saved it with a byte order mark or CRLF."""
    return script.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _lines(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\n" for line in lines))


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="backslashreplace")


def _run(
    command: Sequence[str], folder: Path, mark: str, patience: float, tick: Callable[[], None]
) -> Ending | None:
    """Run QEMU until it ends, or else stop it and say why."""
    report, log = folder / "report", folder / "log"
    report.touch()
    log.touch()
    with (folder / "qemu").open("ab") as said:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=said, stderr=said
        )
    try:
        size, started, deadline = 0, time.monotonic(), float(STARTING_PATIENCE)
        while process.poll() is None:
            tick()
            time.sleep(POLL_SECONDS)
            if max(now := report.stat().st_size, log.stat().st_size) > MOST_OUTPUT:
                return "flooded"
            # A kernel that has panicked may be too broken to restart.
            if b">Kernel panic" in log.read_bytes():
                return "crashed"
            if now > size and f"{mark} ready".encode() in report.read_bytes():
                size, deadline = now, _clock(process.pid, started) + patience
            if _clock(process.pid, started) > deadline:
                return "hung"
        return None
    finally:
        process.kill()
        process.wait()


def _clock(pid: int, started: float) -> float:
    """The seconds that QEMU has had, without its waits for a processor. A busy host is no hang."""
    ran = waited = 0.0
    for thread in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(OSError):
            running, waiting, _ = map(int, thread.read_text().split())
            ran, waited = ran + running / 1e9, waited + waiting / 1e9
    return max(ran, time.monotonic() - started - waited)
