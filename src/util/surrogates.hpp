#pragma once

#include <string>

namespace bellek::util {

// JavaScript programs cut strings between the halves of an emoji, and a JSON parser would refuse the
// whole record for it.
void replace_lone_surrogates(std::string& json);

}  // namespace bellek::util
