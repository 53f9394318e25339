#pragma once

#include "clients/transcript.hpp"

namespace bellek::clients {

// For each client, its newest transcript if neither that nor the few before it can be understood.
std::vector<TranscriptFile> unreadable_transcripts(std::span<const fs::path> roots);

}  // namespace bellek::clients
