layer(recall USES workspace search code)
embed(indexer.cpp data/chores.txt)
