layer(commands USES session health WITH_JSON)
