#include "conversations/history_index.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "util/clock.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"
#include "util/parallel.hpp"

namespace bellek::conversations {
namespace {

using Standing = Source::Standing;

// Raise the first number when the catalogue, the segments or the entries change.
constexpr std::uint64_t k_format = std::uint64_t{1} << 16U | k_reading_format;
constexpr const char* k_catalogue = "catalogue";
// In bytes of text. Segments are built side by side, and small ones are merged once they pile up.
constexpr size_t k_segment_size = size_t{2} << 20U;
constexpr size_t k_small_size = size_t{128} << 10U;
constexpr size_t k_small_count = 12;

std::uint64_t format_key() {
  static const std::uint64_t key = k_format ^ search::terms_fingerprint();
  return key;
}

std::string file_name(std::uint64_t part) {
  return util::hex(part) + ".segment";
}

// A source that its task finds to be another project's, or forgotten, gains nothing.
Result<std::vector<Stretch>> read_source(Source& source, const clients::TranscriptFile* file,
                                         std::optional<Stretch> last, std::uint32_t next_id,
                                         const HistoryScope& scope) {
  if (source.standing == Standing::unknown) {
    const fs::path folder = file->folder();
    if (!folder.is_absolute()) return {};
    source.standing = Standing::held;
    source.path = file->path;
    if (!scope.belongs(folder)) source.ignore();
  }
  if (source.standing == Standing::ignored) return {};
  auto gained = source.read_more(std::move(last), next_id);
  if (!scope.forgotten.contains(source.reading.cursor.session)) return gained;
  source.ignore();
  return {};
}

}  // namespace

HistoryIndex::HistoryIndex(fs::path folder, const HistoryScope& scope, bool may_save)
    : m_folder(std::move(folder)) {
  if (!load()) {
    m_sources.clear();
    m_parts.clear();
    m_has_changed = true;
  }
  mark_live();
  std::vector<Stretch> gained = read_changes(scope);
  // What is kept goes first, since a stretch that has grown must come after its older self.
  std::vector<Stretch> stretches = dissolve_parts(!gained.empty());
  std::ranges::move(gained, std::back_inserter(stretches));
  add_parts(stretches, may_save);
  mark_live();
  if (may_save) save();
}

bool HistoryIndex::load() {
  const auto catalogue = util::load_cache(m_folder / k_catalogue, format_key());
  if (!catalogue) return false;
  std::vector<std::uint64_t> names;
  Unpacker unpacker(catalogue->bytes);
  unpacker(m_roots, m_last_id, m_sources, names);
  for (const std::uint64_t name : names) {
    auto block = util::load_cache(m_folder / file_name(name), format_key() ^ name);
    if (!block) return false;
    m_parts.push_back({name, HistorySegment(std::move(*block))});
  }
  return unpacker.ok();
}

void HistoryIndex::save() {
  std::vector<std::uint64_t> names;
  std::unordered_set<std::string> kept;
  for (const Part& part : m_parts) {
    names.push_back(part.name);
    kept.insert(file_name(part.name));
  }
  if (!m_has_changed) kept.insert(k_catalogue);
  for (const fs::path& file : util::list_folder(m_folder)) {
    if (!kept.contains(file.filename())) std::remove(file.c_str());
  }
  if (!m_has_changed) return;
  Packer packer;
  packer(m_roots, m_last_id, m_sources, names);
  util::save_cache(m_folder / k_catalogue, format_key(), packer.take());
}

void HistoryIndex::mark_live() {
  std::unordered_set<std::uint64_t> seen;
  for (size_t number = m_parts.size(); number-- > 0;) {
    Part& part = m_parts[number];
    const auto records = part.segment.records();
    part.live.resize(records.size());
    for (size_t at = records.size(); at-- > 0;)
      part.live[at] = seen.insert(std::uint64_t{records[at].source} << 32U | records[at].place).second;
  }
}

// A conversation stays while its file does, even if its worktree is gone.
void HistoryIndex::list_sources(const std::vector<clients::TranscriptFile>& files,
                                const HistoryScope& scope) {
  std::uint64_t roots = 0;
  for (const fs::path& root : scope.roots) roots = util::hash(root.native(), roots);
  std::unordered_set<std::uint64_t> listed;
  for (const auto& file : files) listed.insert(util::hash(file.path.native()));
  const size_t dropped = std::erase_if(m_sources, [&](const Source& source) {
    if (source.standing == Standing::held) return !listed.contains(source.key) && !util::exists(source.path);
    return roots != m_roots || !listed.contains(source.key);
  });
  for (const Source& source : m_sources) listed.erase(source.key);
  for (const auto& file : files) {
    if (const std::uint64_t key = util::hash(file.path.native()); listed.erase(key) > 0)
      m_sources.push_back({.key = key, .id = ++m_last_id});
  }
  m_has_changed = m_has_changed || dropped > 0 || roots != m_roots;
  m_roots = roots;
}

std::vector<HistoryIndex::Task> HistoryIndex::find_changes(const std::vector<clients::TranscriptFile>& files,
                                                           const HistoryScope& scope) {
  std::unordered_map<std::uint64_t, const clients::TranscriptFile*> by_key;
  for (const auto& file : files) by_key[util::hash(file.path.native())] = &file;
  std::vector<Task> tasks;
  const std::int64_t now = util::now_ns();
  for (Source& source : m_sources) {
    if (source.standing == Standing::ignored) continue;
    const clients::TranscriptFile* file = by_key[source.key];
    if (scope.forgotten.contains(source.reading.cursor.session) || (file != nullptr && file->is_replaced)) {
      source.ignore();
      m_has_changed = true;
      continue;
    }
    const util::FileInfo info = util::file_info(file != nullptr ? file->path : fs::path(source.path));
    const std::uint64_t stamp = info.stamp(now);
    if (stamp != 0 && stamp == source.stamp) continue;
    if (source.standing == Standing::held && !clients::is_continued(source.path, source.reading.cursor))
      source = {.key = source.key, .id = ++m_last_id};
    source.stamp = stamp;
    m_has_changed = true;
    if (file != nullptr || source.standing == Standing::held) tasks.push_back({&source, file, ++m_last_id});
  }
  return tasks;
}

std::vector<Stretch> HistoryIndex::read_changes(const HistoryScope& scope) {
  const std::vector<clients::TranscriptFile> files = clients::list_transcripts(scope.roots);
  list_sources(files, scope);
  std::vector<Task> tasks = find_changes(files, scope);
  std::unordered_map<std::uint32_t, Task*> by_id;
  for (Task& task : tasks) by_id[task.source->id] = &task;
  for_each_stretch([&](const HistorySegment& segment, const HistorySegment::Record& record) {
    const auto task = by_id.find(record.source);
    if (task != by_id.end() && record.place + 1 == task->second->source->stretches)
      task->second->last = segment.copy(record);
  });
  util::parallel_for(tasks.size(), util::core_count(), [&](size_t at) {
    tasks[at].gained =
        read_source(*tasks[at].source, tasks[at].file, std::move(tasks[at].last), tasks[at].next_id, scope);
  });
  std::vector<Stretch> gained;
  for (Task& task : tasks) {
    if (task.gained) {
      std::ranges::move(*task.gained, std::back_inserter(gained));
    } else {
      m_problems.push_back(task.gained.error().message);
      *task.source = {.key = task.source->key, .id = task.next_id};
    }
  }
  return gained;
}

// Removes the parts that hold anything of a source that has gone, and the small ones if they are
// many. Returns what of them is to be kept.
std::vector<Stretch> HistoryIndex::dissolve_parts(bool has_new) {
  std::unordered_set<std::uint32_t> held;
  for (const Source& source : m_sources) {
    if (source.standing == Standing::held) held.insert(source.id);
  }
  const auto is_held = [&](const HistorySegment::Record& record) { return held.contains(record.source); };
  const auto is_small = [](const Part& part) { return part.segment.text_size() < k_small_size; };
  const bool merges =
      has_new && static_cast<size_t>(std::ranges::count_if(m_parts, is_small)) >= k_small_count;
  std::vector<Stretch> kept;
  std::erase_if(m_parts, [&](const Part& part) {
    const auto records = part.segment.records();
    if (std::ranges::all_of(records, is_held) && !(merges && is_small(part))) return false;
    for (size_t at = 0; at < records.size(); ++at) {
      if (part.live[at] && is_held(records[at])) kept.push_back(part.segment.copy(records[at]));
    }
    m_has_changed = true;
    return true;
  });
  return kept;
}

void HistoryIndex::add_parts(std::span<const Stretch> stretches, bool may_save) {
  std::vector<std::span<const Stretch>> batches;
  while (!stretches.empty()) {
    size_t count = 0;
    for (size_t size = 0; count < stretches.size() && size < k_segment_size; ++count)
      size += stretches[count].entries.size();
    batches.push_back(stretches.first(count));
    stretches = stretches.subspan(count);
  }
  std::vector<std::pair<std::uint64_t, util::CacheBytes>> built(batches.size());
  util::parallel_for(batches.size(), util::core_count(), [&](size_t at) {
    std::string bytes = HistorySegment::build(batches[at]);
    const std::uint64_t name = util::hash(bytes);
    built[at] = {
        name, may_save ? util::save_cache(m_folder / file_name(name), format_key() ^ name, std::move(bytes))
                       : util::in_memory(std::move(bytes))};
  });
  for (auto& [name, block] : built) m_parts.push_back({name, HistorySegment(std::move(block))});
}

}  // namespace bellek::conversations
