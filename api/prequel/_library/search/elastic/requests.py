"""Turns search terms into Elasticsearch requests. A user's text is only ever a value in them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from prequel._library.search.backend import FACET_SIZE, FINDING_FACETS, Term, fields_of
from prequel._native import search as native
from prequel.models.search import SearchOrder

Query = dict[str, Any]
_FILE_FIELDS = ("added", "removed", "near", "path")
# As many as the words that a search may have, so no subject outranks a commit's own id.
_ID_POINTS = 32


def for_commits(
    terms: native.Terms, order: SearchOrder, searchers: Mapping[str, native.Searcher]
) -> dict[str, Any]:
    """`searchers` are those of the repositories searched, by alias."""
    listed = terms.to_list()
    on_files = [(term, _file_query(term)) for term in listed if term["field"] in _FILE_FIELDS]
    on_commits = [
        (term, _commit_query(term, searchers))
        for term in listed
        if term["field"] not in _FILE_FIELDS
    ]
    query = _every(on_commits)
    if on_files:
        query["bool"]["filter"].append({"nested": {"path": "files", "query": _every(on_files)}})
    sort: list[Query] = [{"date": "asc" if order == "oldest" else "desc"}, {"id": "asc"}]
    if order == "relevance":
        query = {"bool": {"filter": query, "should": _ranking(listed)}}
        sort.insert(0, {"_score": "desc"})
    folders = {
        "terms": {
            "field": f"files.folder{terms.folder_depth()}",
            "size": FACET_SIZE,
            "shard_size": 1000,
            "order": [{"commits": "desc"}, {"_key": "asc"}],
        },
        "aggs": {"commits": {"reverse_nested": {}}},
    }
    matching_files = {"filter": _every(on_files), "aggs": {"path": folders}}
    facets = _facets(("release", "author"))
    facets["files"] = {"nested": {"path": "files"}, "aggs": {"matching": matching_files}}
    return {"query": query, "sort": [*sort, {"_index": "asc"}], "aggs": facets, "source": False}


def for_findings(terms: Sequence[Term]) -> dict[str, Any]:
    def query(term: Term) -> Query:
        if term["field"] == "message":
            return _words("words", term["values"])
        return _any(_patterns(field, term["values"]) for field in fields_of(term))

    return {
        "query": _every([(term, query(term)) for term in terms]),
        "sort": [{"rank": "asc"}],
        "aggs": _facets(FINDING_FACETS),
        "source": ["stored"],
    }


def _commit_query(term: Term, searchers: Mapping[str, native.Searcher]) -> Query:
    values = term["values"]
    if term["field"] == "author":
        return _patterns("folded_author", values)
    if term["field"] == "exact_author":
        return _patterns("author", values)
    if term["field"] == "release":
        return _any(_releases(alias, searcher, values) for alias, searcher in searchers.items())
    return _any([_in_subject(term), _words("body", values)])


def _file_query(term: Term) -> Query:
    match = _patterns if term["field"] == "path" else _words
    return match(f"files.{term['field']}", term["values"])


def _ranking(terms: Sequence[Term]) -> list[Query]:
    """A point for each term that the subject has, and many for being the commit named."""
    wanted = [term for term in terms if term["field"] == "message" and not term["negated"]]
    points = [(_in_subject(term), 1) for term in wanted]
    points += [(query, _ID_POINTS) for term in wanted for query in _by_id(term)]
    return [{"constant_score": {"filter": query, "boost": boost}} for query, boost in points]


def _in_subject(term: Term) -> Query:
    return _any([_words("subject", term["values"]), *_by_id(term)])


def _by_id(term: Term) -> list[Query]:
    return [{"prefix": {"id": term["commit"]}}] if term["commit"] else []


def _releases(alias: str, searcher: native.Searcher, values: Sequence[str]) -> Query:
    names = [name for value in values for name in searcher.release_names(value) or ()]
    return {"bool": {"filter": [{"term": {"_index": alias}}, {"terms": {"release": names}}]}}


def _words(field: str, values: Sequence[str]) -> Query:
    phrases = [value for value in values if " " in value]
    prefixes = [value[:-1] for value in values if value.endswith("*")]
    whole = [value for value in values if " " not in value and not value.endswith("*")]
    return _any(
        [
            {"terms": {field: whole}},
            *({"prefix": {field: prefix}} for prefix in prefixes),
            *({"match_phrase": {field: phrase}} for phrase in phrases),
        ]
    )


def _patterns(field: str, patterns: Sequence[str]) -> Query:
    return _any({"wildcard": {field: pattern.replace("\\", "\\\\")}} for pattern in patterns)


def _any(queries: Iterable[Query]) -> Query:
    return {"bool": {"should": list(queries), "minimum_should_match": 1}}


def _every(conditions: Sequence[tuple[Term, Query]]) -> Query:
    wanted = [query for term, query in conditions if not term["negated"]]
    unwanted = [query for term, query in conditions if term["negated"]]
    return {"bool": {"filter": [{"match_all": {}}, *wanted], "must_not": unwanted}}


def _facets(fields: Iterable[str]) -> dict[str, Any]:
    return {
        field: {"terms": {"field": field, "size": FACET_SIZE, "shard_size": 1000}}
        for field in fields
    }
