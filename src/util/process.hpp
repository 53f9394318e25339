#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::util {

struct Finished {
  int status = 0;  // the exit code, or 128 plus the signal
  std::string output;
  std::string errors;
};

// A program to find on PATH and run, with no shell.
struct Program {
  using Variables = std::map<std::string, std::optional<std::string>>;

  std::vector<std::string> arguments;
  Variables variables;  // to set, or to take out of the environment
  fs::path folder;
};

// Runs the program and waits; Fault::missing if there is no such program. `input` is for what must not be in
// the arguments, which anyone can read, and must fit in a pipe: 16 KB. `while_waiting` is called about ten
// times a second.
Result<Finished> run(const Program& program, std::string_view input = {},
                     const std::function<void()>& while_waiting = {});

// Runs a program that may never end. Past the deadline or 1 MB of output it is killed, with all that it
// started, which is Fault::busy.
Result<Finished> run_within(std::chrono::seconds deadline, const Program& program, std::string_view input);

// Starts a program in a session of its own, holding none of this process's files or pipes, and
// does not wait: clients wait for whoever holds a hook's output.
Result<> start_detached(const std::vector<std::string>& arguments);

// Collects the detached children that have ended, which a long-lived process must do from time to time.
void reap_children();

std::optional<fs::path> find_program(std::string_view name);

// The running binary.
fs::path own_program();
int own_process_id();
int parent_process_id();
// What the system tells about any process: 0 or nothing if it has ended or is another user's.
int parent_of_process(int process);
std::vector<std::string> arguments_of_process(int process);
fs::path folder_of_process(int process);

// Changes the current folder of this process.
Result<> enter_folder(const fs::path& folder);
// Makes this process yield the processor to all others.
void lower_priority();
// Makes a write to a closed pipe, or past a limit on file size, fail instead of ending the process.
void survive_failed_writes();
// Makes the allocator give large freed buffers back to the system, where glibc would keep them for each
// thread.
void return_large_buffers();
// Whether an ARM processor has the dot product instructions.
bool has_arm_dot_product();

}  // namespace bellek::util
