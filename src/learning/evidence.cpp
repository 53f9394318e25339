#include "learning/evidence.hpp"

#include <algorithm>

#include "git/checkout.hpp"
#include "util/files.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

struct Reference {
  std::string_view path;
  std::string_view place;  // a line, or a name in the file
};

Reference split_reference(std::string_view word) {
  const size_t mark = std::min(word.find_first_of("#:"), word.size());
  auto place = word.substr(mark);
  place = place.substr(0, place.find('['));  // a test's parameters
  return {word.substr(0, mark), place.substr(place.find_last_of("#:.") + 1)};
}

std::optional<fs::path> locate(std::string_view path, const std::vector<fs::path>& bases) {
  for (const auto& base : bases) {
    if (auto file = util::target_inside(base / path, base); file && util::exists(*file)) return file;
  }
  return std::nullopt;
}

std::string file_fault(const Reference& reference, const std::vector<fs::path>& bases) {
  const auto file = locate(reference.path, bases);
  if (!file && git::is_left_out(bases.front() / reference.path))
    return fmt::format("{} cannot be checked in this sparse checkout", reference.path);
  if (!file) return fmt::format("{} does not exist in the project", reference.path);
  if (reference.place.empty()) return {};
  const auto text = util::read_file(*file);
  if (!text) return {};

  const auto digits = reference.place.substr(reference.place.starts_with('L') ? 1 : 0);
  if (const auto line = util::leading_number<size_t>(digits)) {
    return *line > util::lines(*text).size() ? fmt::format("{} has no line {}", reference.path, *line) : "";
  }
  const std::string lower = util::ascii_lower(*text);
  const std::string name = util::ascii_lower(reference.place);
  const bool holds = util::contains(lower, name) || util::contains(lower, util::replace_all(name, "-", " "));
  return holds ? "" : fmt::format("{} does not exist in {}", reference.place, reference.path);
}

}  // namespace

std::vector<std::string> evidence_faults(std::string_view evidence, const std::vector<fs::path>& bases,
                                         const std::function<bool(const std::string&)>& is_commit) {
  static const util::Pattern next_word(R"([^\s,;()`"']*[^\s,;()`"'.])");
  static const util::Pattern commit(R"(^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}$)");
  static const util::Pattern file_name(
      R"(^(?:[^:#]*/)?[^/:#]*[^/:#.]{2}\.[A-Za-z]\w{0,9}(?:$|[:#])|^[^:#]*/[^:#]*(?:\.\w+)(?:$|[:#]))");
  // A name with spaces in it, or with no extension.
  const auto whole = split_reference(util::trim(evidence));
  const bool is_one_path =
      !util::contains(evidence, "://") &&
      (locate(whole.path, bases) || (!util::contains(evidence, " ") && util::contains(whole.path, "/")));
  std::vector<std::string> faults;
  if (is_one_path && !util::contains(whole.place, " ") && !util::contains(evidence, ",")) {
    faults.push_back(file_fault(whole, bases));
  } else {
    for (const auto word : next_word.find_all(evidence)) {
      if (commit.find(word) && !is_commit(std::string(word)))
        faults.push_back(fmt::format("commit {} does not exist here", word));
      static const util::Pattern product(R"(^(?:[A-Z][a-z]+\.js|[A-Z]+\.NET)$)");
      if (!util::contains(word, "://") && file_name.find(word) && !product.find(word))
        faults.push_back(file_fault(split_reference(word), bases));
    }
  }
  std::erase(faults, "");
  return faults;
}

}  // namespace bellek::learning
