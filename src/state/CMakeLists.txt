layer(state USES util store)
