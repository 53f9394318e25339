#pragma once

#include "conversations/cap_shares.hpp"
#include "conversations/cap_sheet.hpp"
#include "conversations/digest.hpp"

namespace bellek::conversations {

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
