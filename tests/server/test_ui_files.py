"""Serving the built UI."""

import asyncio

import httpx
import pytest

from prequel._server.app import new_app
from prequel._server.guard import Access
from prequel._server.service import Service, Settings


@pytest.fixture
def fetch(tmp_path):
    (tmp_path / "ui/assets").mkdir(parents=True)
    (tmp_path / "ui/index.html").write_text("the page")
    (tmp_path / "ui/assets/main-1a2b.js").write_text("the script")
    (tmp_path / "private.txt").write_text("private")
    app = new_app(Service(Settings(data=tmp_path)), Access(token="unknown"), tmp_path / "ui")
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    return lambda path, **options: asyncio.run(client.get(path, **options))


@pytest.mark.parametrize("path", ["/", "/port/12ab", "/commit/v1.0", "/%2e%2e/private.txt"])
def test_every_page_is_the_one_file_under_a_strict_policy(fetch, path):
    response = fetch(path, headers={"Sec-Fetch-Site": "cross-site"})
    assert (response.status_code, response.text) == (200, "the page")
    assert response.headers["cache-control"] == "no-cache"
    policy = response.headers["content-security-policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_assets_are_cached_and_a_missing_one_is_not_a_page(fetch):
    response = fetch("/assets/main-1a2b.js")
    assert response.text == "the script" and "immutable" in response.headers["cache-control"]
    assert fetch("/assets/main-old.js").json()["code"] == "not-found"
