layer(search USES util LIBRARIES dep::stemmer dep::utf8proc)
embed(lexicon.cpp data/lexicon.bin)
embed(word_lists.cpp data/everyday-words.tsv data/stop-words-en.txt data/stop-words-tr.txt)
embed(glossary.cpp data/glossary-tr.tsv data/general-tr.tsv)
