"""The history, driver and package that the server's tests share."""

import io
import tarfile

from support.history import History

HEADER = "include/linux/widget.h"
USER = "#include <linux/widget.h>\n\nint {name}_probe(void)\n{{\n\treturn {call}(1);\n}}\n"
DRIVER = USER.format(name="mine", call="widget_get")
LOG = (
    "/home/me/mine/src/mine.c: In function 'mine_probe':\n"
    "/home/me/mine/src/mine.c:5:16: error: implicit declaration of function 'widget_get' "
    "[-Werror=implicit-function-declaration]\n"
)
QUERY = "@@\nexpression e;\n@@\n- widget_get(e)\n+ widget_acquire(e)\n"
RESOLVER = '#include <netdb.h>\n\nvoid find(void)\n{\n\tgethostbyname("example.invalid");\n}\n'
TLS_CLIENT = """\
#include <openssl/ssl.h>

int dial(int fd)
{
\tSSL_CTX *context = SSL_CTX_new(TLS_client_method());
\tSSL *ssl = SSL_new(context);

\tSSL_set_fd(ssl, fd);
\treturn SSL_connect(ssl);
}
"""


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def users(call, *paths):
    return {path: USER.format(name=path.split("/")[-1][:-2], call=call) for path in paths}


def build_history(path):
    """The history, and its commits' ids by nickname."""
    history = History(path)
    ids = {}

    def commit(nickname, message, files, **options):
        ids[nickname] = history.commit(message, files, **options)

    everyone = ("drivers/net/wifi/alpha.c", "drivers/net/beta.c", "sound/usb/gamma.c")
    start = {HEADER: "int widget_get(int id);\n", **users("widget_get", *everyone)}
    commit("start", "Import the widgets", start, tag="v1.0")
    commit(
        "api",
        "widget: add widget_acquire()\n\nThe old call leaks a reference.",
        {HEADER: "int widget_get(int id);\nint widget_acquire(int id);\n"},
        author="Zoë König",
    )
    commit(
        "net",
        "net: fix a leak in probe\n\nThis was a use-after-free too.\n\nAcked-by: Grace",
        users("widget_acquire", *everyone[:2]),
        author="Ada Byron",
        tag="v1.1-rc1",
    )
    commit(
        "docs",
        f"docs: describe free widgets\n\nUse them after commit {ids['api'][:9]}.",
        {"Documentation/my notes.txt": "Widgets.\n"},
        author="Ada Byron",
        tag="v1.1",
    )
    commit(
        "sound",
        "sound: stop leaking\n\nFixes the last user.",
        users("widget_acquire", everyone[2]),
        author="Zoë König",
    )
    commit(
        "drop", "widget: remove widget_get()", {HEADER: "int widget_acquire(int id);\n"}, tag="v1.2"
    )
    commit(
        "markup",
        "<b>Bold</b> \x1b[31mclaims",
        {"drivers/<img>/odd[1].c": "int odd_value;\n"},
        author='Max "Q" Power, Jr',
    )
    return history, ids
