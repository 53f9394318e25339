#pragma once

#include <optional>
#include <string>
#include <vector>

#include "recall/ranking.hpp"
#include "store/provenance.hpp"

namespace bellek::recall {

// A chunk as it is shown: printable, and free of secrets.
struct Passage {
  std::string path;
  std::uint32_t line;
  std::string heading;
  std::string text;
  store::Kind kind;
  std::vector<store::Expiry> expiries;  // those that bear on its lines
  std::string caveat;                   // for the caller to set: why it may not be true
  std::uint64_t key;                    // the same for the same words, wherever they move
  bool is_whole_page = false;
};

// The hit's passage of that rank, read from its page. Empty if the page changed under the index.
std::optional<Passage> read_passage(const store::Project& project, const Hit& hit, size_t rank = 0);

}  // namespace bellek::recall
