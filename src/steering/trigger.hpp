#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

// Whether a prompt or a step clearly is the occasion that a rule's "when" names. It goes by words, in any
// language that search can carry into English; a paraphrase is left to recall.
namespace bellek::steering {

// A "when" as weighted terms, in a form that can be cached and matched with no further parsing.
std::string compile_trigger(std::string_view when);

class TriggerMatcher {
 public:
  explicit TriggerMatcher(std::string_view text);

  // How much of the trigger's weight the text has; 0 unless that is most of it.
  float match(std::string_view compiled) const;

 private:
  std::unordered_set<std::uint64_t> m_terms;
};

}  // namespace bellek::steering
