layer(recall USES util store search encoder)
embed(chores.cpp data/chores.txt)
