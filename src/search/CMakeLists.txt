layer(search USES util LIBRARIES dep::stemmer dep::utf8proc)
embed(word_lists.cpp data/everyday-words.tsv data/stop-words-en.txt data/stop-words-tr.txt
      data/lexicon.bin data/glossary-tr.tsv data/general-tr.tsv)
