#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "conversations/cap.hpp"
#include "conversations/digest.hpp"

namespace bellek::conversations {

// The text of a cap as it fills up: entries under headings, never more than a budget.
class CapSheet {
 public:
  // In the order in which they are printed.
  enum class Section : std::uint8_t {
    conversation,
    decisions,
    todos,
    failures,
    edited,
    read,
    commands,
    names,
  };

  explicit CapSheet(size_t budget) : m_budget(budget) {}

  // Sets the entry at a place in a section, unless it is as long already or there is no room for it.
  // True if the entry is now at least that long.
  bool put(Section section, size_t place, std::string text);

  size_t room() const { return m_budget - m_used; }
  // Lets only `bytes` more be used, until the next call.
  void ration(size_t bytes) { m_ceiling = m_used + std::min(bytes, room()); }
  size_t rationed_room() const { return std::min(m_ceiling, m_budget) - m_used; }

  std::string text() const;

 private:
  static constexpr size_t k_sections = static_cast<size_t>(Section::names) + 1;

  size_t m_budget;
  size_t m_ceiling = SIZE_MAX;
  size_t m_used = 0;
  std::array<std::map<size_t, std::string>, k_sections> m_entries;
};

// Chooses what of a digest goes on one sheet after another. The digest must outlive it.
class Selection {
 public:
  // Without `plain_messages` it keeps only what they answered.
  Selection(const Digest& digest, bool plain_messages, const CapShares& shares);

  // The best of everything.
  void fill_first(CapSheet& sheet);
  // What earlier sheets lack of the plans, messages, todos and edited files.
  void fill_next(CapSheet& sheet);

  // Of the messages and plans, on all sheets so far.
  size_t clipped() const;
  size_t left_out() const;

 private:
  using Section = CapSheet::Section;

  // A list that is put on a sheet from its front.
  struct Queue {
    Section section;
    std::vector<std::string> entries;
    size_t next = 0;
  };

  bool is_wanted(size_t at) const;
  bool is_whole(size_t at) const {
    return m_shown[at] >= m_digest.messages[at].text.size() && m_shown[at] > 0;
  }
  bool put_message(CapSheet& sheet, size_t at, size_t limit);
  void put_longest(CapSheet& sheet, size_t at);
  void put_messages(CapSheet& sheet, size_t limit);
  void put_whole_messages(CapSheet& sheet, size_t longest);
  void put_answered(CapSheet& sheet, size_t limit, size_t longest_reply);
  void put_last_said(CapSheet& sheet, size_t limit) const;
  void put_plan(CapSheet& sheet);
  void put_names(CapSheet& sheet, size_t bytes);
  static void put_queue(CapSheet& sheet, Queue& queue, size_t bytes);

  // The rounds of the first sheet.
  void put_essentials(CapSheet& sheet, size_t budget);
  void put_samples(CapSheet& sheet, size_t budget);
  void put_long_texts(CapSheet& sheet);
  void put_the_rest(CapSheet& sheet);

  const Digest& m_digest;
  CapShares m_shares;
  bool m_plain_messages;
  // The messages to show: the last, the first, the recent ones, those that set rules, and then the others.
  std::vector<size_t> m_order;
  std::optional<size_t> m_plan;  // the latest, unless it was cancelled
  size_t m_plan_carried = 0;     // bytes of it on sheets after the first
  std::vector<size_t> m_shown;   // for each message, the largest limit that it was shown within
  bool m_is_crowded = false;     // the sheet has no room for every message
  Queue m_todos{Section::todos};
  Queue m_failures{Section::failures};
  Queue m_decisions{Section::decisions};
  Queue m_edited{Section::edited};
  Queue m_read{Section::read};
  Queue m_commands{Section::commands};
  std::vector<std::string_view> m_names;
};

}  // namespace bellek::conversations
