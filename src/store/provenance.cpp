#include "store/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// A comment at the end of a list item is that item's; one on a line of its own, its section's.
std::uint32_t first_line_vouched(const std::vector<std::string_view>& rows, size_t row) {
  const bool on_own_line = rows[row].starts_with(k_provenance_start);
  while (row > 0 && !(on_own_line ? rows[row].starts_with("## ") : rows[row].starts_with("- "))) --row;
  return static_cast<std::uint32_t>(row + 1);
}

}  // namespace

std::vector<Provenance> provenances(std::string_view page) {
  std::vector<Provenance> found;
  const std::uint64_t page_hash = util::hash(page);
  if (auto matter = parse_front_matter(page); !matter.fields.empty())
    found.push_back({std::move(matter), 1, UINT32_MAX, page_hash});
  if (!util::contains(page, k_provenance_start)) return found;
  const auto rows = util::lines(page);
  for (size_t row = 0; row < rows.size(); ++row) {
    const size_t start = rows[row].find(k_provenance_start);
    if (start == std::string_view::npos || !util::contains(rows[row], "} -->")) continue;
    const auto rest = rows[row].substr(start + k_provenance_start.size());
    found.push_back({parse_fields(rest.substr(0, rest.find("-->")), row + 1), first_line_vouched(rows, row),
                     static_cast<std::uint32_t>(row + 1), page_hash});
  }
  return found;
}

std::string provenance_comment(const std::vector<Field>& fields) {
  // A value can hold `-->` only inside quotes, where YAML reads the escape back.
  return fmt::format("{}{} -->", k_provenance_start, util::replace_all(flow_map(fields), "-->", "--\\x3e"));
}

std::vector<Expiry> expiries(const Provenance& claim) {
  const auto& [fields, first_line, last_line, page_hash] = claim;
  std::vector<Expiry> found;
  if (auto when = fields.text("expires_when"); !when.empty())
    found.push_back({std::move(when), fields.text("fingerprint"), first_line, last_line, page_hash});
  if (const auto successor = fields.text("superseded_by");
      !successor.empty() && !util::is_listed(util::ascii_lower(successor), "none n/a - — null false yok")) {
    found.push_back({std::string(k_superseded) + successor, "", first_line, last_line});
  }
  return found;
}

std::vector<Expiry> expiries(std::string_view page) {
  std::vector<Expiry> found;
  for (const auto& claim : provenances(page)) std::ranges::move(expiries(claim), std::back_inserter(found));
  return found;
}

std::string serialise(const std::vector<Expiry>& list) {
  std::string text;
  for (const auto& [when, fingerprint, first_line, last_line, page_hash] : list)
    text += fmt::format("{}\t{}\t{}\t{}\t{}\n", when, fingerprint, first_line, last_line, page_hash);
  return text;
}

std::vector<Expiry> parse_expiries(std::string_view serialised) {
  std::vector<Expiry> list;
  for (const auto line : util::lines(serialised)) {
    const auto parts = util::split(line, '\t');
    const auto number = [&](size_t at) {
      return static_cast<std::uint32_t>(std::stoul(std::string(parts.at(at))));
    };
    list.push_back({std::string(parts.at(0)), std::string(parts.at(1)), number(2), number(3),
                    std::stoull(std::string(parts.at(4)))});
  }
  return list;
}

}  // namespace bellek::store
