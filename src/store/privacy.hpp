#pragma once

#include <string_view>

#include "store/project.hpp"
#include "store/sources.hpp"

// A page is private if it lies in the user's home, is named `*.local.md`, or is ignored by git. Neither its
// words nor its name may reach a tracked file. These functions ask git, so they are for commands and not for
// hooks.
namespace bellek::store {

bool is_named_local(std::string_view path);

// `path` is as the project shows it, and need not exist. A tracked file is never ignored.
bool is_ignored(const Project& project, std::string_view path);
bool is_private(const Project& project, std::string_view path);

// Fails if git would commit a file that is about to get private text.
Result<> check_stays_private(const Project& project, std::string_view path);

// The listing less the private pages of the store and of the agents.
Listing without_private_pages(const Project& project, Listing listing);

}  // namespace bellek::store
