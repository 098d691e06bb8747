import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

from tests.support.catalog import DECISIONS, note


def test_a_client_searches_shows_and_asks_why_and_can_write_nothing(bare):
    bare.write(DECISIONS, "- DEC-001 Protect the marsh\n  refs: NOTE-0001\n")
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "ctxlib", "mcp"], cwd=bare.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(server) as client:

            async def text(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"search", "show", "status", "why"}
            assert all(tool.annotations.read_only_hint for tool in tools)
            note(bare, 1, "Herons nest there", "Forty pairs.")
            before = bare.snapshot("vault/contexts")
            assert "NOTE-0001" in await text("search", query="heron", kinds=["notes"])
            assert "Forty pairs." in await text("show", id="NOTE-0001")
            assert "Herons nest there" in await text("why", id="DEC-001")
            assert json.loads(await text("status"))["context"] == "main"
            refused = await client.call_tool("show", {"id": "NOTE-0009"})
            assert refused.is_error
            assert "no item 'NOTE-0009'" in refused.content[0].text
            assert bare.snapshot("vault/contexts") == before

    asyncio.run(converse())
