#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "store/provenance.hpp"
#include "util/files.hpp"

namespace bellek::recall {

// What `expires_when` says: `after DATE`, `changed PATH[#symbol]`, `gone PATH[#symbol]`, or prose. The
// plain sentences for these count too, in English and Turkish: `when a.py changes`, `14 Mart 2027'den sonra`.
struct Condition {
  enum class Type : std::uint8_t { prose, after, changed, gone, superseded };

  Type type = Type::prose;
  std::string subject;  // the date, the path or the successor
  std::string symbol;

  // Fault::invalid for a date that names no one day, or a path outside the project.
  static Result<Condition> parse(std::string_view text);
};

// A symbol's definition in a source file, in a form that ignores layout and comments; nothing if
// the file does not define it.
using SymbolReader = std::function<std::optional<std::string>(std::string_view path, std::string_view source,
                                                              std::string_view symbol)>;

// What stands in for the fingerprint of a `changed` condition that was written by hand; empty if nothing
// does.
using BaselineReader = std::function<std::string(const store::Expiry& expiry)>;

// Checks conditions against a working tree, reading each file once. For one thread.
class ConditionChecker {
 public:
  ConditionChecker(fs::path root, SymbolReader read_symbol, BaselineReader read_baseline)
      : m_root(std::move(root)),
        m_read_symbol(std::move(read_symbol)),
        m_read_baseline(std::move(read_baseline)) {}

  // What to store at approval: for a watched file or symbol a hash that every clone computes alike, and
  // otherwise nothing. Fault::invalid if the condition is faulty or already true.
  Result<std::string> fingerprint(std::string_view expires_when);
  // The same for another version of the watched file.
  std::string fingerprint_of(const Condition& condition, std::string_view source) const;

  // Why a condition may not do what its writer meant, or empty.
  std::string doubt_about(const store::Expiry& expiry);

  // Why the claim is stale, or empty if it is not.
  std::string staleness(const store::Expiry& expiry);
  std::string staleness(const store::Provenance& claim);

 private:
  const Result<std::string>& contents(const std::string& path);
  std::optional<std::string> symbol_hash(const Condition& condition, std::string_view source) const;
  std::string watched_staleness(const Condition& condition, const store::Expiry& expiry);

  fs::path m_root;
  SymbolReader m_read_symbol;
  BaselineReader m_read_baseline;
  std::map<std::string, Result<std::string>> m_contents;
};

}  // namespace bellek::recall
