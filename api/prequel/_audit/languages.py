"""Tells a file's language by its name."""

_SUFFIXES = {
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
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def language_of(path: str) -> str | None:
    """None for `.h`, which C and C++ share, and for what is not source code."""
    _, dot, suffix = path.rpartition(".")
    return (_LANGUAGES.get(suffix) or _LANGUAGES.get(suffix.lower())) if dot else None


def is_c_family(path: str) -> bool:
    return path.endswith((".h", ".H")) or language_of(path) in ("C", "C++")


def is_read(path: str) -> bool:
    """Java and Python are read only for the frameworks that they import."""
    return is_c_family(path) or language_of(path) in ("Java", "Python")
