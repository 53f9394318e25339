layer(map USES workspace search code)
