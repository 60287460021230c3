"""`prequel mcp`, driven by the MCP library's own client."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from demo import prepare
from support.commands import run
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, SECOND, THIRD, driver

QUERY = "@@\nexpression list arguments;\n@@\n- strlcpy(arguments)\n+ strscpy(arguments)\n"


def call(command, cwd, **calls):
    """The tools that the server lists, and the result of one call of each tool given."""

    async def talk():
        program, *words = map(str, command)
        server = StdioServerParameters(command=program, args=words, env=dict(os.environ), cwd=cwd)
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, {name: await client.call_tool(name, calls[name]) for name in calls}

    return asyncio.run(talk())


def test_each_tool_answers_from_a_clone(tmp_path):
    demo = prepare(tmp_path)
    kernels = {"source": str(demo.driver), "from_kernel": "v1.0", "to_kernels": ["v1.4"]}
    tools, results = call(
        ["prequel", "mcp", "--repo", demo.kernel],
        tmp_path,
        port=kernels | {"log": demo.log.read_text()},
        check=kernels,
        symbol={"name": "strlcpy"},
        search={"text": "removed:strlcpy"},
        query={"pql": QUERY},
    )
    assert {tool.name for tool in tools} == results.keys()
    answers = {name: result.structured_content for name, result in results.items()}
    assert "strscpy(" in answers["port"]["patch"]["diff"]
    assert answers["check"]["kernels"][0]["builds"] is False
    assert "strscpy" in str(answers["symbol"])
    assert answers["search"]["commits"] and answers["query"]["commits"]


def test_it_builds_only_if_it_was_started_with_a_build(machine, tmp_path):
    source = driver(tmp_path / "desk", EXACT)
    fill(source, {"dkms.conf": f"PACKAGE_NAME=desk; touch {tmp_path}/ran"})
    before = contents(source)
    port = {"source": str(source), "from_kernel": FIRST, "to_kernels": [SECOND, THIRD]}

    _, results = call(
        machine.command("prequel", "mcp"),
        tmp_path,
        port=port | {"build": "auto"},
        symbol={"name": "lamp_off"},
    )
    assert results["port"].structured_content["patch"]["builds"] is None
    assert not (tmp_path / "ran").exists()
    assert results["symbol"].is_error and "--repo" in results["symbol"].content[0].text

    _, results = call(machine.command("prequel", "mcp", "--build", "auto"), tmp_path, port=port)
    assert results["port"].structured_content["patch"]["builds"] is True
    assert contents(source) == before


def test_other_commands_do_not_import_the_library():
    listing = "import prequel._cli.mcp, sys; print(*sys.modules)"
    assert "mcp" not in run(sys.executable, "-c", listing).stdout.split()
