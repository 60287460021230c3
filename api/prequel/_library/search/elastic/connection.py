"""Connects to Elasticsearch, and puts its failures in a user's words."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from elasticsearch import ApiError, Elasticsearch, NotFoundError, TransportError

from prequel._errors import PrequelError
from prequel._library.search.backend import NotLoaded, SearchUnavailable

API_KEY_VARIABLE = "PREQUEL_ELASTICSEARCH_API_KEY"
CONNECTIONS = 32
_SEARCH_SECONDS = 10
_ADVICE = {
    400: "if the search has many wildcards, simplify it",
    401: f"check the password or {API_KEY_VARIABLE}",
    403: "the user needs to read, write and manage the indices prequel-*",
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
        options["ca_certs"] = authorities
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


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except NotFoundError:
        raise NotLoaded("Elasticsearch has lost its data; search again to load it") from None
    except ApiError as error:
        advice = _ADVICE.get(error.status_code, "check the cluster's health")
        raise SearchUnavailable(f"Elasticsearch refused ({error}); {advice}") from None
    except TransportError as error:
        raise SearchUnavailable(
            f"Elasticsearch does not answer ({type(error).__name__}), so search is unavailable; "
            "check that it is running, or leave out --elasticsearch"
        ) from None
