"""Connects to Elasticsearch, and puts its failures in a user's words."""

import logging
import os
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from elasticsearch import (
    ApiError,
    Elasticsearch,
    NotFoundError,
    SSLError,
    TransportError,
    UnsupportedProductError,
)

from prequel._errors import PrequelError
from prequel._library.search.backend import NotLoaded, SearchUnavailable

API_KEY_VARIABLE = "PREQUEL_ELASTICSEARCH_API_KEY"
CONNECTIONS = 32
_SEARCH_SECONDS = 10
_VERSIONS = "Prequel works with Elasticsearch 8 and 9"
_ADVICE = {
    401: f"check the password or {API_KEY_VARIABLE}",
    403: "the user needs to read, write and manage the indices prequel-*",
    406: _VERSIONS,
}
# By the type of error, which says more than the status 400 that they share.
_ADVICE_BY_TYPE = {
    "media_type_header_exception": f"it is of another version, and {_VERSIONS}",
    "too_many_clauses": "simplify the search",
    "too_many_nested_clauses": "simplify the search",
    "too_complex_to_determinize_exception": "use fewer wildcards",
}


def connect(addresses: Sequence[str]) -> Elasticsearch:
    """Nothing is sent yet. A node that fails is left for the next one."""
    # The client logs a traceback for each retry; the outcome is reported once, below.
    logging.getLogger("elastic_transport").setLevel(logging.ERROR)
    options: dict[str, Any] = {}
    if key := os.environ.get(API_KEY_VARIABLE):
        options["api_key"] = key
    authorities = os.environ.get("SSL_CERT_FILE")
    if authorities and all(address.startswith("https:") for address in addresses):
        options["ssl_context"] = _trusting(authorities)
    try:
        return Elasticsearch(
            list(addresses),
            request_timeout=_SEARCH_SECONDS,
            max_retries=len(addresses),
            retry_on_timeout=len(addresses) > 1,
            connections_per_node=CONNECTIONS,
            **options,
        )
    except ValueError as error:
        advice = "give a scheme, host and port, as in http://localhost:9200"
        raise PrequelError(f"bad Elasticsearch address ({error}); {advice}") from None


def _trusting(authorities: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authorities)
    except OSError:
        advice = "it must be a readable file of certificates in PEM"
        raise PrequelError(f"cannot use SSL_CERT_FILE ({authorities}); {advice}") from None


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except NotFoundError:
        raise NotLoaded("Elasticsearch has lost its data; search again to load it") from None
    except UnsupportedProductError:
        raise SearchUnavailable(f"the search server is of an unknown kind; {_VERSIONS}") from None
    except ApiError as error:
        raise SearchUnavailable(_refusal(error)) from None
    except SSLError:
        raise SearchUnavailable(
            "no secure connection to Elasticsearch could be made; check that it speaks https, and "
            "set SSL_CERT_FILE to the authority that signed its certificate for this host name"
        ) from None
    except TransportError as error:
        raise SearchUnavailable(
            f"Elasticsearch does not answer ({type(error).__name__}), so search is unavailable; "
            "check that it is running, or leave out --elasticsearch"
        ) from None


def _refusal(error: ApiError) -> str:
    body = str(error.body)
    by_type = (advice for name, advice in _ADVICE_BY_TYPE.items() if name in body)
    advice = next(by_type, None) or _ADVICE.get(error.status_code, "check its log and its health")
    return f"Elasticsearch refused (status {error.status_code}, {error.message}); {advice}"
