#include "learning/import_sources.hpp"

#include <nlohmann/json.hpp>

#include "clients/client.hpp"
#include "git/checkout.hpp"
#include "store/entries.hpp"
#include "store/secrets.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

using Form = Memory::Form;
using util::Block;

// By pattern, not as YAML: a personal note must stay personal when its front matter is broken.
std::string category_of(std::string_view file_name, std::string_view text) {
  static const util::Pattern field(
      R"((?im)(?:^|[{,])[ \t]*+(?:metadata\.)?["']?type["']?[ \t]*:[ \t]*["']?\K)"
      R"((?:user|feedback|project|reference)(?![\w-]))");
  static const util::Pattern prefix(R"((?i)^(?:user|feedback|project|reference)(?=[_.]))");
  const auto matter = store::parse_front_matter(text);
  const bool is_unclosed = matter.end == 0 && util::trim(text).starts_with("---");
  const auto named = field.find(is_unclosed ? text : text.substr(0, matter.end));
  return util::ascii_lower(named ? *named : prefix.find(file_name).value_or(""));
}

std::string without_bullet(std::string_view block) {
  static const util::Pattern bullet(R"(^\s*(?:[-*+]|\d+[.)])(?:\s+|$))");
  return std::string(util::trim(block.substr(bullet.find(block).value_or("").size())));
}

bool is_pointer(std::string_view fact) {
  static const util::Pattern link(R"((?i)^(?:see |\*\*)?\[[^\]\n]*\]\((?:\./)?[^/():\n]+\.md\))");
  return link.find(fact).has_value();
}

// Code, a quotation or a table goes with the words that lead up to it.
bool continues(const Block& block) {
  return block.type == Block::Type::code || block.type == Block::Type::other;
}

std::string string_in(const nlohmann::json& item, const char* key) {
  const auto found = item.find(key);
  return found != item.end() && found->is_string() ? found->get<std::string>() : "";
}

void add_all(Importables& found, std::vector<Memory> memories, Importable origin) {
  for (auto& memory : memories) {
    origin.memory = std::move(memory);
    found.items.push_back(origin);
  }
}

void add_client_file(Importables& found, const store::Project& project, const clients::MemoryFile& kept) {
  const auto text = util::read_text(kept.file, store::k_page_limit);
  if (!text) {
    found.faults.push_back(
        util::replace_all(text.error().message, kept.file.string(), util::abbreviate_home(kept.file)));
    return;
  }
  const std::string name = kept.file.filename().string();
  const bool is_in_project = util::is_within(kept.file, project.root);
  add_all(found, kept.is_list ? read_facts(*text, kept.section) : read_note(name, *text),
          {.owner = std::string(kept.owner),
           .file = is_in_project ? project.display(kept.file) : fmt::format("{} memory/{}", kept.owner, name),
           .is_in_project = is_in_project});
}

void add_mimori_page(Importables& found, const store::Project& project, const store::PageFile& page) {
  const auto text = store::read_page(project, page.path, page.kind);
  if (!text) {
    found.faults.push_back(text.error().message);
    return;
  }
  const Importable origin{.owner = "mimori", .file = page.path, .is_in_project = true};
  if (page.kind == store::Kind::decision) {
    add_all(found, read_decisions(*text), origin);
  } else if (page.kind == store::Kind::memory) {
    add_all(found, read_facts(*text, ""), origin);
  } else {
    add_all(found, read_note(util::file_name_of(page.path), *text), origin);
  }
}

fs::path main_root_of(const store::Project& project) {
  const auto checkout = git::find_checkout(project.root);
  return checkout ? checkout->main_root().value_or(checkout->root) : project.root;
}

}  // namespace

std::string Memory::key() const {
  const std::string words = util::one_line(store::redact(fmt::format("{}\n{}\n{}", category, summary, text)));
  return util::hex(util::hash(words, static_cast<std::uint64_t>(form)));
}

std::vector<Memory> read_note(std::string_view file_name, std::string_view text) {
  const auto matter = store::parse_front_matter(text);
  Memory note{.form = Form::page,
              .text = std::string(util::trim(store::body_of(text))),
              .summary = matter.text(matter.fields.contains("summary") ? "summary" : "description"),
              .category = category_of(file_name, text)};
  if (note.text.empty()) note.text = note.summary;
  if (note.text.empty()) return {};
  return {note};
}

std::vector<Memory> read_facts(std::string_view text, std::string_view section) {
  std::vector<Memory> facts;
  const auto page = store::parse_page("", text, store::Kind::memory);
  for (const auto& note : page.notes) {
    for (const auto& [headings, line, begin, blocks] : note.sections) {
      if (!section.empty() && std::ranges::count(headings, section) == 0) continue;
      const bool has_lead = !headings.empty() && headings.back() != page.title && headings.back() != section;
      const size_t earlier = facts.size();
      for (const Block& block : blocks) {
        const std::string_view raw = block.in(text);
        const std::string words = without_bullet(raw);
        if (facts.size() > earlier && continues(block)) {
          facts.back().text.append("\n").append(raw);
        } else if (block.type != Block::Type::heading && !words.empty() && !is_pointer(words)) {
          facts.push_back({Form::fact, has_lead ? fmt::format("{}: {}", headings.back(), words) : words,
                           fmt::format(":{}", block.line)});
        }
      }
    }
  }
  return facts;
}

std::vector<Memory> read_decisions(std::string_view text) {
  static const util::Pattern date(R"(^#+ +\[\K[^\]\n]+)");
  std::vector<Memory> decisions;
  const auto page = store::parse_page("", text, store::Kind::decision);
  for (const auto& entry : store::entries_of(page, text)) {
    const auto words = util::trim(entry.in(text));
    // A paragraph outside any entry introduces the file.
    if (!words.starts_with('#') && without_bullet(words) == words) continue;
    const auto day = date.find(words);
    decisions.push_back({Form::decision, std::string(words),
                         day ? fmt::format(":{}, of {}", entry.line, *day) : fmt::format(":{}", entry.line)});
  }
  return decisions;
}

Result<AtlQueue> read_atl_queue(std::string_view json) {
  const auto items = nlohmann::json::parse(json, nullptr, false);
  // An empty queue may be printed as null.
  if (!items.is_array() && !items.is_null())
    return fail(Fault::invalid, "it is not the JSON list that `atl learnings peek --json` prints");
  AtlQueue queue;
  size_t number = 0;
  for (const auto& item : items) {
    ++number;
    const std::string channel = string_in(item, "channel");
    const std::string payload(util::trim(string_in(item, "payload")));
    const std::string day(util::head(string_in(item, "enqueued_at"), 10));
    if (payload.empty()) {
      queue.faults.push_back(fmt::format("item {} has no payload", number));
    } else if (channel.empty() || channel == "learning") {
      queue.learnings.push_back({Form::fact, payload, day.empty() ? "" : ", of " + day});
    } else {
      ++queue.others;
    }
  }
  return queue;
}

Importables find_importables(const Workspace& workspace, const store::Listing& listing) {
  const store::Project& project = workspace.project();
  auto [files, notes] = clients::find_memories(project.root, main_root_of(project));
  Importables found{.notes = std::move(notes)};
  for (const auto& file : files) add_client_file(found, project, file);
  for (const auto& page : listing.pages) {
    if (util::is_under(page.path, ".mimori") && !page.expired && !store::is_intent(page.kind))
      add_mimori_page(found, project, page);
  }
  for (const auto& cause : listing.skipped) {
    if (cause.starts_with(".mimori")) found.faults.push_back(cause);
  }
  return found;
}

void add_atl_queue(Importables& found, std::string bytes, const std::string& name) {
  const auto text = util::as_text(std::move(bytes), name);
  auto queue = text.and_then(read_atl_queue);
  if (!queue) {
    found.faults.push_back(text ? fmt::format("{}: {}", name, queue.error().message) : text.error().message);
    return;
  }
  add_all(found, std::move(queue->learnings), {.owner = "atl", .file = "atl queue"});
  for (const auto& fault : queue->faults) found.faults.push_back(fmt::format("{}: {}", name, fault));
  if (queue->others > 0)
    found.notes.push_back(fmt::format("left out {} of atl's channels other than learning",
                                      util::counted(queue->others, "item")));
}

}  // namespace bellek::learning
