layer(git USES util)
