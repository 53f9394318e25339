#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::steering {

struct Step {
  enum class Status : char { pending = 'o', active = '>', done = 'x', skipped = '-' };

  std::string text;  // one line
  Status status = Status::pending;
  std::string id;  // if the agent's own todo tool gave it one

  bool is_open() const { return status == Status::pending || status == Status::active; }
  bool operator==(const Step&) const = default;
};

}  // namespace bellek::steering
