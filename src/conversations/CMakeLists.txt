layer(conversations USES steering)
