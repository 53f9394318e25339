layer(mcp USES commands WITH_JSON)
