#include "clients/setup_plan.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "clients/dialect.hpp"
#include "git/checkout.hpp"
#include "util/atomic_file.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr std::string_view k_receipt = "bellek-receipt.txt";
constexpr std::string_view k_receipt_heading = "# These were here before bellek, so `--remove` keeps them.";

std::string folder_entry(const fs::path& folder) {
  return "folder " + folder.string();
}

bool stays_in_scope(const fs::path& path, const SetupOptions& options) {
  return options.scope != Scope::project || util::target_inside(path, options.project_root);
}

// Of a run that was killed while it wrote the folder's first file.
void remove_leftovers(const fs::path& folder) {
  std::error_code missing;
  if (fs::is_empty(folder, missing)) return;
  util::remove_abandoned_temporaries(folder);
  rmdir(folder.c_str());
}

}  // namespace

bool is_own_file(const fs::path& file) {
  return util::contains(util::read_file(file).value_or(""), k_own_mark);
}

SetupPlan::SetupPlan(fs::path folder, SetupOptions options)
    : m_folder(std::move(folder)), m_options(std::move(options)) {
  if (!m_folder.has_filename()) m_folder = m_folder.parent_path();
  const std::string receipt = util::read_text(m_folder / k_receipt).value_or("");
  for (const std::string_view line : util::lines(receipt)) {
    if (!line.starts_with('#')) m_kept.emplace(line);
  }
}

void SetupPlan::write(const Target& target, std::string bytes, std::vector<std::string> changes) {
  for (const fs::path& folder : folders_above(target.file)) {
    std::error_code missing;
    if (fs::is_empty(m_folder / folder, missing)) keep(folder_entry(folder));
  }
  m_steps.push_back({target.file, std::move(bytes), std::move(changes), util::hash(target.bytes)});
}

void SetupPlan::remove(const Target& target, std::vector<std::string> changes) {
  m_steps.push_back({target.file, std::nullopt, std::move(changes), util::hash(target.bytes)});
}

bool SetupPlan::remove_emptied(const Target& target, std::vector<std::string> changes) {
  if (util::is_link(m_folder / target.file)) return false;
  changes.emplace_back("remove the file, which holds nothing else");
  remove(target, std::move(changes));
  return true;
}

void SetupPlan::own(const fs::path& file, const std::optional<std::string>& bytes, std::string_view title) {
  const fs::path path = m_folder / file;
  const Target target{file, util::read_file(path).value_or("")};
  if (!util::exists(path)) {
    if (bytes) write(target, *bytes, {fmt::format("add {}", title)});
    if (!bytes && !m_options.dry_run && stays_in_scope(path, m_options)) remove_leftovers(path.parent_path());
  } else if (!is_own_file(path)) {
    if (bytes) note(fmt::format("{} is your own file, so {} was not written there.", path.string(), title));
  } else if (!bytes) {
    remove(target, {fmt::format("remove {}", title)});
  } else if (util::with_plain_line_ends(target.bytes) != *bytes) {  // git may have changed the line ends
    write(target, *bytes, {fmt::format("update {}", title)});
  }
}

SetupReport SetupPlan::carry_out() && {
  // The receipt is written first and removed last, so that an interrupted run can be repeated.
  if (!m_options.remove && !m_kept.empty()) {
    const auto others = static_cast<std::ptrdiff_t>(m_steps.size());
    plan_receipt(fmt::format("{}\n{}\n{}\n", k_own_mark, k_receipt_heading, fmt::join(m_kept, "\n")));
    std::ranges::rotate(m_steps, m_steps.begin() + others);
  }
  // Likewise the hooks and skills, by which a later run knows the rest for bellek's.
  if (m_options.remove) std::ranges::reverse(m_steps);
  take_steps();
  if ((m_options.remove || m_kept.empty()) && m_report.errors.empty()) {
    plan_receipt(std::nullopt);
    take_steps();
  }
  return std::move(m_report);
}

// Those from the file's own up to the plan's, relative to that. None for a file that lies elsewhere.
std::vector<fs::path> SetupPlan::folders_above(const fs::path& file) const {
  if (!util::is_within(m_folder / file, m_folder)) return {};
  std::vector<fs::path> folders;
  fs::path inner = (m_folder / file).lexically_relative(m_folder);
  while (inner.has_parent_path()) folders.push_back(inner = inner.parent_path());
  folders.emplace_back(".");
  return folders;
}

void SetupPlan::plan_receipt(const std::optional<std::string>& bytes) {
  own(k_receipt, bytes, "the list of what was here before bellek");
}

void SetupPlan::take_steps() {
  for (const Step& step : std::exchange(m_steps, {})) {
    if (const auto taken = take(step); !taken) {
      refuse(taken.error());
      if (taken.error().fault != Fault::invalid)
        return;  // later steps count on it; a new run will take them all
      continue;
    }
    for (const std::string& change : step.changes) m_report.changes.push_back({m_folder / step.file, change});
  }
}

Result<> SetupPlan::take(const Step& step) const {
  const fs::path path = m_folder / step.file;
  if (!stays_in_scope(path, m_options)) {
    return fail(Fault::invalid, "{} was left alone: a symbolic link leads it out of the project",
                path.string());
  }
  if (m_options.dry_run) return {};
  // The clients go on to keep accounts and tokens in a user's settings.
  const bool is_private = m_options.scope == Scope::user && path.extension() != ".md";
  util::remove_abandoned_temporaries(util::final_target(path).parent_path());
  if (step.bytes)
    return util::write_file(
        path, *step.bytes,
        {.mode = static_cast<mode_t>(is_private ? 0600 : 0666),
         .hash_before = step.hash_before,
         .temporary_folder = m_options.scope == Scope::user ? fs::path() : git::temporary_folder_for(path)});

  if (util::hash(TRY(util::read_file(path))) != step.hash_before)
    return fail(Fault::busy, "{} changed meanwhile, and was left as it is", path.string());
  if (unlink(path.c_str()) != 0) return util::fail_with_errno("remove", path);
  for (const fs::path& folder : folders_above(step.file)) {
    const fs::path whole = folder == "." ? m_folder : m_folder / folder;
    if (is_kept(folder_entry(folder)) || rmdir(whole.c_str()) != 0) break;  // rmdir spares one that is in use
  }
  return {};
}

}  // namespace bellek::clients
