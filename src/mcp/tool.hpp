#pragma once

#include "commands/operation.hpp"

namespace bellek::mcp {

using commands::Json;
using commands::Output;

// An MCP tool, made from the operations that name it. They must outlive it.
class Tool {
 public:
  explicit Tool(const commands::Operation& first) : m_first(&first) {}
  void add(const commands::Operation& operation) { m_operations.push_back(&operation); }

  std::string_view name() const { return m_first->tool.name; }
  Json listing() const;
  // `caller` says who calls, and from where. Fault::misuse names an argument that is unknown, missing or of
  // the wrong type.
  Result<Output> run(const Json& arguments, commands::Call caller) const;

 private:
  bool takes_action() const { return !m_first->run; }
  std::vector<commands::Parameter> parameters() const;
  Result<Json> checked(const Json& arguments) const;
  const commands::Operation& operation_for(const Json& arguments) const;

  const commands::Operation* m_first;
  std::vector<const commands::Operation*> m_operations;  // those that can be run
};

std::vector<Tool> tools_of(const commands::Operations& operations);

}  // namespace bellek::mcp
