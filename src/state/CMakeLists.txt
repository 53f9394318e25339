layer(state USES util)
