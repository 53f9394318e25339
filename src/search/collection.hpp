#pragma once

#include <string>
#include <vector>

#include "search/text_index.hpp"

namespace bellek::search {

struct Scored {
  std::uint32_t id;
  float score;
};

// Where one word occurs, with BM25 for each place.
struct WordScores {
  float idf = 0;
  std::vector<Scored> documents;  // empty if the collection does not know the word
  std::vector<Scored> chunks;
};

// Several indexes searched as one, less their withdrawn documents. Scores are exactly those of one
// index built from what is left. Documents and chunks are numbered through the indexes in order.
class Collection {
 public:
  // `live` has a flag for each document. The index must outlive the collection.
  void add(const TextIndex& index, const std::vector<bool>& live);

  size_t document_count() const { return m_document_lengths.size(); }
  size_t chunk_count() const { return m_chunks.size(); }
  bool is_live(std::uint32_t document) const { return m_live[document]; }
  std::uint32_t document_of(std::uint32_t chunk) const { return m_chunks[chunk].document; }

  bool holds(std::string_view term) const;
  bool has_other_languages() const { return m_has_other_languages; }

  // The inverse document frequency of a word that no document holds.
  float highest_idf() const { return idf(0); }
  // Counts `terms` as forms of one word.
  WordScores score(const std::vector<std::string>& terms) const;
  // Scores, as if it were a word of its own, a detail of which any of `forms` is in some of `chunks`.
  WordScores score_detail(std::span<const Scored> chunks, std::span<const std::uint64_t> forms) const;
  // Scores a pair of words as a detail of the chunks that are in both lists.
  WordScores score_pair(std::span<const Scored> first, std::span<const Scored> second,
                        std::span<const std::uint64_t> forms) const;
  std::vector<Neighbour> cognates(std::string_view word, float least) const;

 private:
  struct Part {
    const TextIndex* index;
    std::uint32_t first_chunk;
  };

  float idf(size_t documents_holding) const;
  WordScores score(const std::vector<Occurrence>& in_chunks) const;
  std::vector<Occurrence> occurrences(const std::vector<std::string>& terms) const;

  std::vector<Part> m_parts;
  std::vector<TextIndex::Chunk> m_chunks;
  std::vector<std::uint32_t> m_document_lengths;
  std::vector<bool> m_live;
  size_t m_live_documents = 0;
  size_t m_live_chunks = 0;
  size_t m_live_length = 0;
  bool m_has_other_languages = false;
};

}  // namespace bellek::search
