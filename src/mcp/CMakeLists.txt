layer(mcp USES session health)
