#pragma once

#include <cstdint>
#include <optional>

#include "clients/record.hpp"
#include "util/files.hpp"

namespace bellek::clients {

// What one record says to a question; nothing if it does not bear on it.
using Verdict = std::optional<bool>;
using Judge = Verdict (*)(Record::Value record);

// The verdict of the latest record that gives one. False if `judge` is null, or the last 8 MB hold none.
bool latest_verdict(const fs::path& transcript, Judge judge);

}  // namespace bellek::clients
