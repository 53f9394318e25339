#pragma once

#include <string_view>
#include <vector>

#include "store/secret_names.hpp"

namespace bellek::store {

// The secrets that a name labels: the value after it, or the column under it in a Markdown table. `name` and
// the results are views into `text`. It reads a bounded stretch, unless that holds secrets.
std::vector<std::string_view> secrets_labelled(std::string_view text, const SecretName& name);

// The unmistakable passwords in the sentence around `word`, before it or after it. It reads a bounded
// stretch.
std::vector<std::string_view> passwords_in_sentence(std::string_view text, std::string_view word);

}  // namespace bellek::store
