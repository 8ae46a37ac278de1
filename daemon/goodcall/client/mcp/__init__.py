"""The MCP server: goodcall's tools for a coding agent. It knows nothing that the socket does not tell it."""
