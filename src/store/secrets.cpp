#include "store/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "store/secret_names.hpp"
#include "store/secret_pattern.hpp"
#include "store/secret_shapes.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using Views = std::vector<std::string_view>;

// Redacting one secret can bring another within reach of its name.
constexpr int k_round_limit = 4;
constexpr size_t k_longest_word = 200;

std::vector<std::string_view> merge_overlaps(std::vector<std::string_view> parts) {
  std::ranges::sort(parts, {}, [](std::string_view part) { return part.data(); });
  std::vector<std::string_view> merged;
  for (const auto part : parts) {
    if (merged.empty() || part.begin() >= merged.back().end()) {
      merged.push_back(part);
    } else if (part.end() > merged.back().end()) {
      merged.back() = {merged.back().begin(), part.end()};
    }
  }
  return merged;
}

std::string pattern_of(const SecretShape& shape) {
  const bool has_case = shape.role == SecretRole::token || shape.role == SecretRole::key;
  // A start that could begin a word must begin one. An escaped blank or sign does not join it to the last.
  const bool starts_word = is_alphanumeric(shape.starts.front()) && !is_digit(shape.starts.front());
  std::string rest(shape.rest);
  for (const auto& [name, pattern] : k_shape_parts) rest = util::replace_all(rest, name, pattern);
  return fmt::format(R"((?x{})\G{}(?:\Q{}\E)(?:{}))", has_case ? "" : "i",
                     starts_word ? R"((?:(?<![A-Za-z0-9])|(?<=\\[nt]|%3D|%20)))" : "",
                     util::replace_all(shape.starts, "|", R"(\E|\Q)"), rest);
}

struct ShapePatterns {
  explicit ShapePatterns(const SecretShape& shape)
      : first(pattern_of(shape)),
        again(fmt::format(R"((?x)\G{})", shape.again)),
        before(std::string(shape.before)) {}

  SecretPattern first;
  SecretPattern again;
  SecretPattern before;
};

// Without the quotes around it.
std::string_view word_before(std::string_view text, size_t offset) {
  std::string_view word = util::tail(text.substr(0, offset), k_longest_word);
  if (word.ends_with('`') || word.ends_with('"') || word.ends_with('\'')) word.remove_suffix(1);
  return word.substr(word.find_last_of(" \t\n\"'`") + 1);
}

// One pass finds every literal that may start a shape or be part of a name, and only those places are looked
// at.
class Detector {
 public:
  Detector() : m_literals(list_literals()) {}

  Views find(std::string_view text) {
    Views found;
    // Where each shape's last match ended, and the last name. Nothing is read twice by the same one.
    std::array<size_t, k_name + 1> ends{};
    for (const auto [offset, literal] : m_literals.find_all(text)) {
      const size_t shape = m_shape_of_literal[literal];
      if (offset < ends.at(shape)) continue;
      ends.at(shape) =
          shape == k_name ? try_name(text, offset, found) : try_shape(text, offset, shape, found);
    }
    return found;
  }

 private:
  static constexpr size_t k_name = k_secret_shapes.size();

  static size_t end_of(std::string_view part, std::string_view text) {
    return static_cast<size_t>(part.end() - text.begin());
  }

  Views list_literals() {
    Views literals;
    for (size_t shape = 0; shape <= k_name; ++shape) {
      const auto list = shape == k_name ? k_name_stems : k_secret_shapes.at(shape).starts;
      std::ranges::copy(util::split(list, '|'), std::back_inserter(literals));
      m_shape_of_literal.resize(literals.size(), shape);
    }
    return literals;
  }

  static size_t try_name(std::string_view text, size_t offset, Views& found) {
    const auto name = name_around(text, offset);
    const auto role = role_of(name, {text.begin(), name.begin()});
    const auto secrets = role ? secrets_labelled(text, {name, *role}) : Views();
    found.insert(found.end(), secrets.begin(), secrets.end());
    if (speaks_of_password(name))
      std::ranges::copy(passwords_in_sentence(text, name), std::back_inserter(found));
    // Names within a value are part of it, but a table's other columns are still to be read.
    const bool is_value = secrets.size() == 1 && !util::contains({name.end(), secrets[0].begin()}, "\n");
    return end_of(is_value ? secrets[0] : name, text);
  }

  size_t try_shape(std::string_view text, size_t offset, size_t index, Views& found) {
    const SecretShape& shape = k_secret_shapes.at(index);
    std::call_once(m_made.at(index), [&] { m_patterns.at(index) = std::make_unique<ShapePatterns>(shape); });
    const ShapePatterns& patterns = *m_patterns.at(index);
    auto value = patterns.first.find(text, offset);
    if (value && !shape.before.empty()) value = patterns.before.find(word_before(text, offset));
    while (value) {
      if (is_secret(shape.role, shape.place, *value)) found.push_back(*value);
      offset = end_of(*value, text);
      value = shape.again.empty() ? std::nullopt : patterns.again.find(text, offset);
    }
    return offset;
  }

  std::vector<size_t> m_shape_of_literal;
  util::Literals m_literals;
  std::array<std::once_flag, k_secret_shapes.size()> m_made;
  std::array<std::unique_ptr<ShapePatterns>, k_secret_shapes.size()> m_patterns;
};

std::string with_replaced(std::string_view text, const Views& secrets) {
  std::string result;
  const auto* done = text.begin();
  for (const auto secret : secrets) {
    result.append(done, secret.begin()).append(k_redacted);
    result.append(static_cast<size_t>(std::ranges::count(secret, '\n')), '\n');
    done = secret.end();
  }
  return result.append(done, text.end());
}

}  // namespace

std::vector<std::string_view> find_secrets(std::string_view text) {
  static Detector detector;
  return merge_overlaps(detector.find(text));
}

std::string redact(std::string_view text) {
  std::string result(text);
  for (int round = 0; round < k_round_limit; ++round) {
    if (const auto secrets = find_secrets(result); !secrets.empty()) {
      result = with_replaced(result, secrets);
      continue;
    }
    if (util::is_printable(result)) break;
    // A colour code in the middle of a token hides it only until the text is shown.
    const std::string shown = util::printable(result);
    const auto hidden = find_secrets(shown);
    if (hidden.empty()) break;
    result = with_replaced(shown, hidden);
  }
  return result;
}

std::string sanitised(std::string_view text) {
  return redact(util::printable(text));
}

}  // namespace bellek::store
