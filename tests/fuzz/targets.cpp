#include <algorithm>
#include <set>

#include "fuzz/targets.hpp"
#include "git/output.hpp"
#include "mcp/protocol.hpp"
#include "support/scratch.hpp"

namespace bellek::fuzz {
namespace {

using namespace std::string_literals;

void git_output(std::string_view bytes) {
  std::vector<git::Commit> commits;
  git::parse_log(bytes, commits);
  require(git::parse_files(bytes).size() <= bytes.size(), "no more files than bytes");
  require(git::parse_status(bytes).size() <= bytes.size(), "no more paths than bytes");
  for (const auto& change : git::parse_patch(bytes))
    require(change.path.size() < bytes.size(), "a path is part of it");
}

std::vector<std::string> git_seeds() {
  return {"\0/1700000000 Fix it\n\nWhy.\0\nsrc/a.c\0b.c\0\0/17 x\0"s, "H a.c\0? b c\0 M d\0"s,
          "diff --git a.c a.c\n@@ -3,2 +4,5 @@ x\ndiff --git \"\\303\\247\\t.c\" \"\\303\\247\\t.c\"\n@@ -1 "
          "+1 @@\n"};
}

// The real tools would act on whatever folder the input names, so this one only reads its arguments.
void mcp_line(std::string_view bytes) {
  static const commands::Operations operations{
      {.name = "echo",
       .parameters = {commands::text("TEXT", "", {"a", "b"}).required().in_tool("text"),
                      commands::words("LIST", "").list_in_tool("list"),
                      commands::number("--n", "").in_tool("n"), commands::flag("--flag", "").in_tool("flag")},
       .run =
           [](const commands::Call& call) {
             return commands::Output{fmt::format("{} {} {} {}", call.text("TEXT"),
                                                 fmt::join(call.list("LIST"), " "), call.number("--n", 0),
                                                 call.has("--flag"))};
           },
       .tool = {"echo"}}};
  static const std::vector<mcp::Tool> tools = mcp::tools_of(operations);
  const std::string reply = mcp::Server("0", tools).answer(std::string(bytes));
  require(reply.empty() || (reply.find('\n') == reply.size() - 1 && commands::Json::accept(reply)),
          "one line of JSON");
}

std::vector<std::string> mcp_seeds() {
  return {
      R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}})",
      R"([{"id":"a","method":"tools/list"},{"method":"notifications/initialized"},{"id":2,"method":"ping"}])",
      R"({"id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"a","list":["\ud83d"],)"
      R"("n":7,"flag":true,"cwd":"."}}})"};
}

}  // namespace

std::vector<Target> all_targets() {
  std::vector<Target> all{{"git_output", git_output, git_seeds}, {"mcp", mcp_line, mcp_seeds}};
  for (auto more : {client_targets(), store_targets(), model_targets()})
    std::ranges::move(more, std::back_inserter(all));
  return all;
}

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::vector<std::string> files_in(std::string_view folder, std::string_view extension) {
  const std::set<fs::path> paths(fs::recursive_directory_iterator(fs::path(SOURCE_ROOT) / folder), {});
  std::vector<std::string> files;
  for (const fs::path& path : paths) {
    if (path.extension() == extension) files.push_back(test::must(util::read_file(path)));
  }
  return files;
}

std::string scratch_file(std::string_view name, std::string_view bytes) {
  static const test::Scratch scratch;
  return scratch.write(name, bytes);
}

}  // namespace bellek::fuzz
