"""The ways that a program is laid out, whatever its library: helpers, errors, state and options."""

from support.handshakes.judge import Program

# For each convention: a helper's type, its success and failure, and the test for failure.
CONVENTIONS = (
    ("int", "0", "-1", "{} < 0"),
    ("int", "0", "1", "{} != 0"),
    ("int", "1", "0", "!{}"),
    ("bool", "true", "false", "{} == false"),
    ("enum status@", "FINE@", "TROUBLE@", "{} != FINE@"),
)
OPTION_NAMES = {
    True: ("verify", "check_peer", "strict", "secure", "auth", "paranoid"),
    False: ("insecure", "no_verify", "skip_checks", "lax", "testing", "k"),
}


class Draft:
    """A program being written. In its code, `$name` is a variable and `FAIL;` gives up.

    Each place that could go wrong asks `slips`, which says yes at most once.
    """

    def __init__(self, random, slip):
        self.random = random
        self.chances = 0
        self._slip = slip
        self._top = ["enum status@ { FINE@, TROUBLE@ };"]
        self._variables = {}
        self._steps = []
        self._start = []
        self._home = random.choice(("local", "global", "struct", "heap", "static-struct"))
        self._has_option = False

    def pick(self, *choices):
        return self.random.choice(choices)

    def slips(self):
        self.chances += 1
        return self.chances == self._slip

    def either(self, right, *wrong):
        """The same numbers are drawn with a slip and without, so that it is the only change."""
        mistake = self.pick(*wrong)
        return mistake if self.slips() else right

    def variables(self, **types):
        self._variables |= types

    def define(self, code):
        self._top.append(code)

    def step(self, code, matters=False):
        """If it `matters`, the call of a helper that holds it may slip too."""
        if self._home == "local" or self.random.random() < 0.5:
            self._steps.append(f"{{ {code} }}")
            return
        kind, success, failure, test = self.pick(*CONVENTIONS)
        name = f"{self.pick('prepare', 'advance', 'handle', 'run')}_{len(self._steps)}@"
        parameter, argument = ("void", "") if self._home == "global" else ("struct link@ *c", "c")
        body = self._failing(code, kind, success, failure, can_slip=matters)
        self.define(f"static {kind} {name}({parameter})\n{{\n{body}\n}}")
        call = f"{name}({argument})"
        self._steps.append(f"{{ {self.guard(test.format(call), matters)} }}")

    def guard(self, bad, can_slip=True):
        """Code that gives up if `bad` holds."""
        right = self.pick(
            f"if ({bad}) FAIL;",
            f'if ({bad}) {{ fprintf(stderr, "refused\\n"); FAIL; }}',
            f"if (!({bad})) {{ }} else {{ FAIL; }}",
            f"{{ int failed = {bad}; if (failed) FAIL; }}",
            f"{{ int errors = 0; if ({bad}) errors++; if (errors > 0) FAIL; }}",
            f"{{ bool good = true; if ({bad}) good = false; if (!good) FAIL; }}",
            f"switch (({bad}) ? 2 : 1) {{ case 1: break; default: FAIL; }}",
            f"do {{ if (!({bad})) break; FAIL; }} while (0);",
        )
        if not can_slip:
            return right
        return self.either(
            right,
            f'if ({bad}) fprintf(stderr, "warning: bad peer\\n");',
            f"if (!({bad})) FAIL;",
            f"(void)({bad});",
            f"{{ int failed = {bad}; failed = peer_socket() < 0; if (failed) FAIL; }}",
            f"{{ int stop = 0; if ({bad}) {{ int stop = 1; (void)stop; }} if (stop) FAIL; }}",
            f"{{ int failed = {bad}; if (failed < 0) FAIL; }}",
            f'switch (({bad}) ? 2 : 1) {{ case 2: puts("bad"); case 1: break; default: FAIL; }}',
            f"do {{ if ({bad}) break; }} while (0);",
        )

    def wanted(self):
        """A condition under which the program protects itself. Most programs always do."""
        if self._has_option or self.random.random() < 0.7:
            return None
        self._has_option = True
        protects = self.pick(True, False)
        name = self.pick(*OPTION_NAMES[protects]) + "@"
        default = int(self.either(protects, not protects))
        place = self.pick("global", "member", "zeroed", "mode")
        on, off = (1 - default, default)
        if place == "global":
            self.define(f"static int {name}{' = 1' if default else self.pick('', ' = 0')};")
        elif place == "mode":
            self.define(f"static enum {{ LOW@, HIGH@ }} {name} = {('LOW@', 'HIGH@')[off]};")
        else:
            self.define(f"static struct settings@ {{ int port; int {name}; }} settings@;")
            name = f"settings@.{name}"
            if default or place == "member":
                self.define(f"static void start@(void) {{ settings@.port = 443; {name} = {off}; }}")
                self._start.append("start@();")
        self._start.append(
            self.pick(
                f'if (argc > 1 && !strcmp(argv[1], "-x")) {name} = {on};',
                f'for (int i = 1; i < argc; i++) if (strcmp(argv[i], "-x") == 0) {name} = {on};',
                f'for (int o; (o = getopt(argc, argv, "x")) != -1;)\n'
                f"switch (o) {{ case 'x': {name} = {on}; break; default: return 2; }}",
                f'if (getenv("TLS_OPTION")) {name} = {on};',
            )
        )
        if place == "mode":
            return f"{name} {'==' if protects else '!='} HIGH@"
        return name if protects else f"!{name}"

    def maybe(self, code, otherwise=""):
        wanted = self.wanted()
        return f"if ({wanted}) {{ {code} }} else {{ {otherwise} }}" if wanted else code

    def _failing(self, code, kind, success, failure, can_slip=False):
        style = self.pick("return", "goto", "die", "variable")
        result = self.either(failure, success) if can_slip else failure
        if style == "return":
            return f"{code.replace('FAIL;', f'return {result};')}\nreturn {success};"
        if style == "goto":
            jumps = code.replace("FAIL;", "goto out;")
            return f"{kind} rc = {result};\n{jumps}\nrc = {success};\nout:\nreturn rc;"
        if style == "variable":
            jumps = code.replace("FAIL;", f"{{ rc = {result}; goto done; }}")
            return f"{kind} rc = {success};\n{jumps}\ndone:\nreturn rc;"
        name = f"{self.pick('die', 'complain', 'report')}_{len(self._top)}@"
        ending = "exit(1);" if result == failure else ""
        self.define(f"static void {name}(const char *why) {{ fputs(why, stderr); {ending} }}")
        return code.replace("FAIL;", f'{name}("failed");') + f"\nreturn {success};"

    def program(self, library, is_server=False):
        members = "".join(f"{kind} {name}; " for name, kind in self._variables.items())
        start = {
            "local": members,
            "global": "",
            "struct": "struct link@ own = {0}, *c = &own;",
            "heap": "struct link@ *c = calloc(1, sizeof *c);",
            "static-struct": "static struct link@ own; struct link@ *c = &own;",
        }[self._home]
        body = self._failing("\n".join(self._steps), "int", "0", "1")
        main = "\n".join(("int main@(int argc, char **argv)\n{", start, *self._start, body, "}\n"))
        if self._home == "global":
            state = "".join(f"static {kind} {name}@;\n" for name, kind in self._variables.items())
        else:
            state = f"struct link@ {{ {members}}};"
        code = "\n".join((state, *self._top, main))
        spelling = {"local": "{}", "global": "{}@"}.get(self._home, "c->{}")
        for name in self._variables:
            code = code.replace(f"${name}", spelling.format(name))
        return Program(library, code, is_server, self._has_option)
