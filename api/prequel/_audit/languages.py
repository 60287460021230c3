"""Tells a file's language by its name."""

HEADER = "C or C++"
_SUFFIXES = {
    HEADER: "h",
    "C": "c",
    "C++": "cc cpp cxx c++ cp C hh hpp hxx h++ ipp inl tcc",
    "C#": "cs",
    "Erlang": "erl",
    "Go": "go",
    "Haskell": "hs",
    "Java": "java",
    "JavaScript": "js mjs",
    "Lua": "lua",
    "OCaml": "ml",
    "Perl": "pl pm",
    "PHP": "php",
    "Python": "py",
    "Ruby": "rb",
    "Rust": "rs",
    "Shell": "sh",
    "Tcl": "tcl",
}
_KINDS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def kind_of(path: str) -> str | None:
    """The language, or HEADER; None for what is not source code."""
    _, dot, suffix = path.rpartition(".")
    return (_KINDS.get(suffix) or _KINDS.get(suffix.lower())) if dot else None


def language_of(path: str) -> str | None:
    kind = kind_of(path)
    return None if kind == HEADER else kind


def is_c_family(path: str) -> bool:
    return kind_of(path) in ("C", HEADER, "C++")


def is_read(path: str) -> bool:
    """Java and Python are read only for the frameworks that they import."""
    return kind_of(path) in ("C", HEADER, "C++", "Java", "Python")
