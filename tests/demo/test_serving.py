import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from demo.uploads import Uploads
from index.errors import TieoutError


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def test_only_this_computers_own_names_and_pages_are_served(server):
    assert get(server, "/", Host=f"localhost:{server.port}").status == 200
    assert get(server, "/", Host="elsewhere.invalid").status == 400
    assert get(server, "/config", Origin="http://elsewhere.invalid").status == 403


def test_the_file_route_serves_neither_uploads_nor_urls(server):
    upload = next(server.temporary.glob("tieout-uploads-*")) / "private.pdf"
    upload.write_text("private")
    for target in (upload, f"{server.url}/robots.txt"):
        response = get(server, f"/gradio_api/file={target}")
        assert (response.status, response.read()) == (403, b"Only tieout's own page may ask for this.")


@pytest.mark.parametrize(
    "path", ["/gradio_api/runs", "/gradio_api/upload", "/gradio_api/call/_act/1", "/gradio_api/openapi.json"]
)
def test_routes_that_the_page_does_not_use_are_closed(server, path):
    assert get(server, path).status == 403


def test_analytics_are_off_and_nothing_may_be_loaded_from_elsewhere(server):
    response = get(server, "/config")
    config = json.load(response)
    assert config["analytics_enabled"] is False
    assert response.headers["Content-Security-Policy"].startswith("default-src 'self'")


@pytest.mark.parametrize("path", ["/exports/999999.md", "/exports/1.exe"])
def test_an_export_that_does_not_exist_is_explained(server, path):
    response = get(server, path)
    assert (response.status, response.read()[:11]) == (404, b"There is no")


def test_the_stream_of_a_tab_that_has_gone_ends_quietly(server):
    logged = len(server.log)
    assert b"session_not_found" in get(server, "/gradio_api/queue/data?session_hash=gone").read()
    assert server.log[logged:] == ""


def test_an_upload_past_the_limit_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    async def endless():
        while True:
            yield b"%PDF"

    monkeypatch.setattr("demo.uploads.LARGEST_UPLOAD", 100)
    with ThreadPoolExecutor(1) as apart, pytest.raises(TieoutError, match="big.pdf is larger than"):
        apart.submit(asyncio.run, Uploads(tmp_path).receive("big.pdf", endless())).result()  # Playwright has this loop
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_one_line(server):
    command = [sys.executable, "-c", "from tieout.cli import main; main()", "serve", "--port", str(server.port)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert len(result.stderr.splitlines()) == 1
    assert f"Cannot listen on port {server.port}" in result.stderr


def test_an_outside_model_is_announced_and_privacy_is_not_promised(screen_with, server):
    address = f"{server.url}/v1"  # nothing is asked of it
    page = screen_with("--model", address, "--model-name", "<b>big</b>").page
    expect(page.get_by_role("note")).to_contain_text(f"sent to <b>big</b> at {address}")
    expect(page.get_by_role("note")).to_be_in_viewport()
    expect(page.locator(".welcome")).not_to_contain_text("stays on this computer")
