#include "steering/plan.hpp"

#include <algorithm>

#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

using Status = Step::Status;
using TodoStatus = clients::TodoUpdate::Status;

std::string as_step(std::string_view text) {
  return util::one_line(store::sanitised(text));
}

std::string_view mark_of(Step::Status status) {
  if (status == Status::done) return "✓";
  if (status == Status::skipped) return "⊘";
  return status == Status::active ? "▶" : "○";
}

Step::Status status_of(TodoStatus status, Step::Status before) {
  if (status == TodoStatus::unchanged) return before;
  if (status == TodoStatus::dropped) return Status::skipped;
  if (status == TodoStatus::done) return Status::done;
  return status == TodoStatus::active ? Status::active : Status::pending;
}

}  // namespace

std::string_view name_of(Step::Status status) {
  if (status == Status::done) return "done";
  if (status == Status::skipped) return "skipped";
  return status == Status::active ? "active" : "pending";
}

Plan Plan::parse(std::string_view stored) {
  Plan plan;
  for (const auto line : util::lines(stored)) {
    const size_t tab = line.find('\t', 1);
    if (tab == std::string_view::npos) continue;
    plan.m_steps.push_back({std::string(line.substr(tab + 1)), static_cast<Step::Status>(line.front()),
                            std::string(line.substr(1, tab - 1))});
  }
  return plan;
}

std::string Plan::serialise() const {
  std::string stored;
  for (const auto& [text, status, id] : m_steps)
    stored += fmt::format("{}{}\t{}\n", static_cast<char>(status), id, text);
  return stored;
}

const Step* Plan::current() const {
  const auto found = std::ranges::find(m_steps, Status::active, &Step::status);
  return found == m_steps.end() ? nullptr : &*found;
}

size_t Plan::closed_count() const {
  return m_steps.size() - static_cast<size_t>(std::ranges::count_if(m_steps, &Step::is_open));
}

Result<> Plan::add(const std::vector<std::string>& texts) {
  if (texts.empty()) return fail(Fault::misuse, "name at least one step");
  if (m_steps.size() + texts.size() > k_step_limit)
    return fail(Fault::misuse, "a plan holds at most {} steps", k_step_limit);
  for (const auto& text : texts) {
    if (text.size() > k_step_bytes) {
      return fail(Fault::misuse,
                  "a step is one line of at most {} bytes; give each as an argument of its own",
                  k_step_bytes);
    }
    if (as_step(text).empty()) return fail(Fault::misuse, "a step is empty");
  }
  for (const auto& text : texts) m_steps.push_back({as_step(text)});
  activate_one();
  return {};
}

Result<> Plan::close_current(Step::Status status) {
  const auto step = std::ranges::find(m_steps, Status::active, &Step::status);
  if (step == m_steps.end()) {
    return fail(Fault::invalid, "{}; `bellek plan set STEP…` starts one",
                m_steps.empty() ? "this conversation has no plan" : "the plan has no open step");
  }
  step->status = status;
  activate_one();
  return {};
}

void Plan::follow(const clients::TodoUpdate& update) {
  if (update.is_whole_list) m_steps.clear();
  for (const auto& item : update.items) apply(item);
  activate_one();
}

void Plan::remove_if(const std::function<bool(const Step&)>& is_gone) {
  std::erase_if(m_steps, is_gone);
  activate_one();
}

void Plan::forget_ids() {
  for (Step& step : m_steps) step.id.clear();
}

void Plan::apply(const clients::TodoUpdate::Item& item) {
  const std::string id = as_step(util::head(item.id, k_step_bytes));
  const std::string text = util::shorten(as_step(util::head(item.text, 8 * k_step_bytes)), k_step_bytes);
  auto step = id.empty() ? m_steps.end() : std::ranges::find(m_steps, id, &Step::id);
  if (step == m_steps.end()) {
    if (text.empty()) return;
    if (!id.empty() && closed_count() == m_steps.size()) m_steps.clear();  // new work after a finished list
    if (m_steps.size() == k_step_limit) return;
    step = m_steps.insert(m_steps.end(), {text, Status::pending, id});
  }
  if (!text.empty()) step->text = text;
  // The step that was active only for being first gives way to the one that the agent chose.
  if (item.status == TodoStatus::active && !id.empty()) {
    for (Step& other : m_steps)
      other.status = other.status == Status::active ? Status::pending : other.status;
  }
  step->status = status_of(item.status, step->status);
}

void Plan::activate_one() {
  const auto first = std::ranges::find(m_steps, Status::pending, &Step::status);
  if (current() == nullptr && first != m_steps.end()) first->status = Status::active;
}

std::string Plan::stepper(size_t bytes) const {
  if (m_steps.empty()) return {};
  const auto middle =
      static_cast<size_t>((current() != nullptr ? current() : &m_steps.back()) - m_steps.data());
  const auto draw = [&](size_t first, size_t end) {
    std::vector<std::string> parts;
    if (first > 0) parts.push_back(fmt::format("({} before)", first));
    for (size_t at = first; at < end; ++at)
      parts.push_back(fmt::format("{} {}", mark_of(m_steps[at].status), m_steps[at].text));
    if (end < m_steps.size()) parts.push_back(fmt::format("({} more)", m_steps.size() - end));
    return fmt::format("[{}/{}] {}", closed_count(), m_steps.size(), fmt::join(parts, "  "));
  };
  size_t first = 0;
  size_t end = m_steps.size();
  std::string line = draw(first, end);
  while (line.size() > bytes && end - first > 1) {
    // What is to come matters twice as much as what is past.
    if (first < middle && 2 * (middle - first) >= end - middle - 1) {
      ++first;
    } else {
      --end;
    }
    line = draw(first, end);
  }
  return util::shorten(line, bytes);
}

}  // namespace bellek::steering
