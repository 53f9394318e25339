layer(workspace USES util git store encoder clients state)
