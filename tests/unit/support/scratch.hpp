#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "util/files.hpp"

namespace bellek::test {

// The value of a result that the test needs in order to go on.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// A temporary folder, removed with the object.
class Scratch {
 public:
  Scratch() {
    std::string name = (fs::temp_directory_path() / "bellek-test-XXXXXX").string();
    m_root = fs::canonical(mkdtemp(name.data()));
  }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(m_root, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const fs::path& root() const { return m_root; }
  fs::path operator/(const fs::path& name) const { return m_root / name; }

  fs::path write(const fs::path& name, std::string_view bytes) const {
    fs::create_directories((m_root / name).parent_path());
    std::ofstream(m_root / name, std::ios::binary) << bytes;
    return m_root / name;
  }
  std::string read(const fs::path& name) const { return must(util::read_file(m_root / name)); }

 private:
  fs::path m_root;
};

}  // namespace bellek::test
