layer(mcp USES app)
