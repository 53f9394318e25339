layer(recall USES workspace search code)
embed(chores.cpp data/chores.txt)
