#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "encoder/models.hpp"

namespace bellek::encoder {

inline constexpr size_t k_dimensions = 384;
using Vector = std::array<float, k_dimensions>;  // of unit length

class ModelFile;
struct Kernels;

// Turns text into vectors with an installed model, on the processor and with no other runtime.
//
// install() downloads a publisher's files and converts them once, into a file of 8-bit weights that is laid
// out as the kernels read it (format.hpp). open() only maps that file, so a cold process can embed a prompt
// within milliseconds. A text then passes through:
//
// 1. Tokenizer, which gives the publisher's token ids, by byte pairs or by unigrams.
// 2. run_network(), the transformer's forward pass, which can share one text among threads.
// 3. Kernels, the arithmetic, which is compiled once for each instruction set and chosen at run time.
//
// Text may be any bytes. Threads may share an Encoder, and copies share its mapping. Damage that open()
// cannot see, and verify() can, gives wrong vectors but no crash and no NaN.
class Encoder {
 public:
  struct Embedded {
    Vector vector;
    size_t tokens;
  };

  // Maps the converted file and checks its shape: Fault::missing or Fault::damaged.
  static Result<Encoder> open(const Model& model);

  Family family() const;

  // The publisher's token ids, with the two that open and close a text.
  std::vector<std::uint32_t> tokenize(std::string_view text) const;

  // Embeds at most `max_tokens` tokens, the opening and closing ones among them: half from the head
  // of `text` and half from its tail. The middle of a long text is never read.
  Vector embed_query(std::string_view text, size_t max_tokens, unsigned threads) const;

  // Embeds the first 512 tokens (128 with MiniLM) on the calling thread.
  Embedded embed_passage(std::string_view text) const;

 private:
  Encoder(std::shared_ptr<const ModelFile> file, const Kernels& kernels);

  std::shared_ptr<const ModelFile> m_file;
  const Kernels* m_kernels;
};

// out[i] = row i · query, where `rows` holds out.size() rows of k_dimensions.
void dot_rows(std::span<const std::int8_t> rows, const Vector& query, std::span<float> out);

// The instruction sets that this processor can run, best first.
std::vector<std::string_view> instruction_sets();
// The one in use: the best, unless BELLEK_SIMD names another of them.
std::string_view instruction_set();

}  // namespace bellek::encoder
