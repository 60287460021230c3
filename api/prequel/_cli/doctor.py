"""The `prequel doctor` command."""

from prequel._cli import options
from prequel._cli.output import print_json, printable
from prequel._library.programs import optional_programs


def command(as_json: options.Json = False) -> None:
    """Show which optional programs are installed, and what each is needed for."""
    programs = optional_programs()
    if as_json:
        print_json({"programs": programs})
        return
    for program in programs:
        state = program["version"] or program["status"]
        print(printable(f"{program['name']:<12} {state:<9} {program['needed_for']}"))
    lacking = [program for program in programs if program["status"] != "found"]
    packages = dict.fromkeys(program["debian_package"] for program in lacking)
    if packages:
        print("\nEverything else works without these. On Debian or Ubuntu, install the rest with:")
        print(f"  sudo apt install {' '.join(packages)}")
    else:
        print("\nEvery optional program is installed.")
