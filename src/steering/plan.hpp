#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/event.hpp"

namespace bellek::steering {

struct Step {
  enum class Status : char { pending = 'o', active = '>', done = 'x', skipped = '-' };

  std::string text;  // one line
  Status status = Status::pending;
  std::string id;  // if the agent's own todo tool gave it one

  bool is_open() const { return status == Status::pending || status == Status::active; }
  bool operator==(const Step&) const = default;
};

std::string_view name_of(Step::Status status);

inline constexpr size_t k_step_limit = 200;
inline constexpr size_t k_step_bytes = 500;

// The steps of one conversation. While any is open, at least one is active. Their text is redacted.
class Plan {
 public:
  // The stored form: a line for each step, as its status, its id, a tab and its text.
  static Plan parse(std::string_view stored);
  std::string serialise() const;

  const std::vector<Step>& steps() const { return m_steps; }
  // The first active step; null if none is open.
  const Step* current() const;
  size_t closed_count() const;

  // At the end. Fault::misuse for an empty step, or past a limit.
  Result<> add(const std::vector<std::string>& texts);
  // Closes the current step as done or skipped. Fault::invalid if there is none.
  Result<> close_current(Step::Status status);
  // Follows the agent's own list, which cannot be refused and so is cut to the limits.
  void follow(const clients::TodoUpdate& update);
  void remove_if(const std::function<bool(const Step&)>& is_gone);
  // For a plan that moves to another conversation, whose todo tool will give out the same ids again.
  void forget_ids();

  // `[2/4] ✓ map callers  ✓ add the API  ▶ migrate callers  ○ remove the old API`. Past `bytes`, the
  // steps furthest from the current one are only counted.
  std::string stepper(size_t bytes = SIZE_MAX) const;

 private:
  void apply(const clients::TodoUpdate::Item& item);
  void activate_one();

  std::vector<Step> m_steps;
};

}  // namespace bellek::steering
