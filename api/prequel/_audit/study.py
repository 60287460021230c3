"""The ten findings of Komu, Varjonen, Gurtov and Tarkoma, "Sockets and Beyond" (2012).

The definitions are the study's, also where today's advice differs, so that the figures compare.
"""

from typing import NamedTuple

from prequel._audit.combinations import Population
from prequel.models.audit import StudyFinding

_IPV4 = "(AF_INET | PF_INET)"
_IPV6 = "(AF_INET6 | PF_INET6)"


class _Definition(NamedTuple):
    title: str
    expression: str
    ubuntu_10_04: float
    among: str | None = None


_DEFINITIONS = (
    _Definition("IPv4 and IPv6 hybrids", f"{_IPV4} & {_IPV6}", 0.269),
    _Definition("TCP and UDP hybrids", "SOCK_STREAM & SOCK_DGRAM", 0.263),
    _Definition("Obsolete resolver", "gethostbyname", 0.433),
    _Definition(
        "UDP multihoming problem, at most",
        "sendto & !sendmsg & !SO_BINDTODEVICE",
        0.457,
        "SOCK_DGRAM",
    ),
    _Definition(
        "Customises the stack", "SOCK_RAW | setsockopt | pcap_pkthdr | ipq_create_handle", 0.514
    ),
    _Definition("OpenSSL not initialised", "!SSL_library_init", 0.286, "@openssl"),
    _Definition("Changes OpenSSL's defaults", "SSL_CTX_set_options", 0.533, "@openssl"),
    _Definition("Uses OpenSSL", "@openssl", 0.109),
    _Definition("Mapped addresses unguarded", "!IPV6_V6ONLY", 0.833, "AI_V4MAPPED"),
    _Definition("Chooses its source address", "bind & connect", 0.669, f"{_IPV6} & connect"),
)


def findings(population: Population) -> list[StudyFinding]:
    results: list[StudyFinding] = []
    for number, definition in enumerate(_DEFINITIONS, 1):
        share = population.combine(definition.expression, definition.among)
        results.append(
            {
                "number": number,
                "title": definition.title,
                "expression": definition.expression,
                "population": definition.among or "all",
                "count": share["count"],
                "among": share["among"],
                "ratio": share["ratio"],
                "study_ratio": definition.ubuntu_10_04,
            }
        )
    return results
