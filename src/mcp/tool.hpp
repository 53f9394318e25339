#pragma once

#include <functional>
#include <string>
#include <vector>

#include "learning/store_writer.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

namespace bellek::mcp {

struct Parameter {
  enum class Type : std::uint8_t { string, integer, boolean, array };  // an array holds strings

  const char* name;
  Type type;
  const char* help;
  bool required = false;
  std::vector<std::string> choices;
};

// Who calls, and from where.
struct Caller {
  Access access;
  fs::path folder = ".";
};

// A call's arguments, already checked against the tool's parameters.
class Call {
 public:
  Call(Json arguments, Caller caller) : m_arguments(std::move(arguments)), m_caller(std::move(caller)) {}

  const Access& access() const { return m_caller.access; }
  // The `cwd` argument, or else where the agent works.
  fs::path folder() const;
  bool has(const char* name) const { return m_arguments.contains(name); }
  std::string text(const char* name) const;
  std::vector<std::string> list(const char* name) const;
  size_t number(const char* name, size_t otherwise) const;
  bool flag(const char* name) const;

 private:
  Json m_arguments;
  Caller m_caller;
};

// Each parameter is defined here once; the schema and the checks both come from it.
struct Tool {
  const char* name;
  const char* description;
  bool read_only;
  std::vector<Parameter> parameters;  // besides `cwd`, which every tool takes
  std::function<Result<Output>(const Call&)> run;

  Json listing() const;
  // Fault::misuse names an argument that is unknown, missing or of the wrong type.
  Result<Call> check(Json arguments, Caller caller) const;
};

// None of them is one of a person's commands.
std::vector<Tool> memory_tools();
std::vector<Tool> map_tools();
std::vector<Tool> steering_tools();
std::vector<Tool> conversation_tools();

// Adapts an operation that needs a project to Tool::run. The project is opened afresh for each call,
// so changes on disk show at once.
template <typename Operation>
auto in_project(Operation operation) {
  return [operation](const Call& call) -> Result<Output> {
    const auto workspace = TRY(learning::open_workspace(call.folder(), call.access()));
    return operation(workspace, call);
  };
}

}  // namespace bellek::mcp
