#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "encoder/convert.hpp"
#include "encoder/tokenizer.hpp"
#include "util/text.hpp"

namespace bellek::encoder {
namespace {

using Json = nlohmann::json;

Result<> require(bool holds, std::string_view what) {
  if (holds) return {};
  return fail(Fault::invalid, "{}", what);
}

const std::string& text_of(const Json& value) {
  return value.get_ref<const std::string&>();
}

// The steps of a normalizer, a pre-tokenizer or a post-processor, which may be a Sequence of them.
Json steps_of(const Json& stage, const char* list) {
  if (stage.is_null()) return Json::array();
  return stage.at("type") == "Sequence" ? stage.at(list) : Json::array({stage});
}

Result<> write_frame(const Json& tokenizer, util::SectionWriter& writer) {
  for (const Json& step : steps_of(tokenizer.at("post_processor"), "processors")) {
    if (step.at("type") != "TemplateProcessing" || step.at("single").size() != 3) continue;
    const auto id_at = [&](size_t place) {
      const std::string& name = text_of(step.at("single").at(place).at("SpecialToken").at("id"));
      return step.at("special_tokens").at(name).at("ids").at(0).get<std::uint32_t>();
    };
    writer.add_value(Frame{id_at(0), id_at(2)});
    return {};
  }
  return fail(Fault::invalid, "it must put one token before a text and one after");
}

Result<> write_added_tokens(const Json& tokenizer, Family family, util::SectionWriter& writer) {
  std::string initials;
  util::StringTableBuilder texts;
  std::vector<AddedToken> tokens;
  for (const Json& token : tokenizer.at("added_tokens")) {
    const std::string& text = text_of(token.at("content"));
    TRY(require(!text.empty() && texts.add(text) == tokens.size(), "an added token is empty or repeated"));
    // Unigrams drop the spaces beside a token anyway.
    const bool strips = token.value("lstrip", false) || token.value("rstrip", false);
    TRY(require(!strips || family == Family::minilm, "an added token strips spaces"));
    if (initials.find(text[0]) == std::string::npos) initials += text[0];
    tokens.push_back({token.at("id").get<std::uint32_t>(), token.value("single_word", false) ? 1U : 0U});
  }
  writer.add(initials);
  texts.write(writer);
  writer.add(tokens);
  return {};
}

// Byte-level BPE spells a visible Latin-1 byte as itself, and the others, in order, from U+0100 on.
std::string unspell_bytes(std::string_view spelled) {
  std::string bytes;
  while (!spelled.empty()) {
    auto [value, size] = util::decode(spelled);
    spelled.remove_prefix(size);
    if (value == 0x143) {
      value = 0xAD;
    } else if (value > 0x120) {
      value = value - 0x121 + 0x7F;
    }
    bytes += static_cast<char>(value & 0xFFU);
  }
  return bytes;
}

bool splits_as_granite(const Json& tokenizer) {
  const Json steps = steps_of(tokenizer.at("pre_tokenizer"), "pretokenizers");
  return tokenizer.at("normalizer").is_null() && tokenizer.at("model").value("ignore_merges", false) &&
         steps.size() == 2 && steps[0].at("type") == "Split" &&
         text_of(steps[0].at("pattern").at("Regex")) == k_word_pattern &&
         steps[1].at("type") == "ByteLevel" && steps[1].at("add_prefix_space") == false &&
         steps[1].at("use_regex") == false;
}

Result<> write_merges(const Json& listed, const util::StringTable& vocabulary, util::SectionWriter& writer) {
  TRY(require(listed.size() < (1U << 24U), "it has too many merges"));
  std::vector<std::vector<Merge>> by_token(vocabulary.size());
  std::uint32_t rank = 0;
  for (const Json& merge : listed) {
    // Older files have "left right" in place of a pair.
    const Json pair = merge.is_string() ? Json(util::split(text_of(merge), ' ')) : merge;
    const std::string left = unspell_bytes(text_of(pair.at(0)));
    const auto id = vocabulary.find(left + unspell_bytes(text_of(pair.at(1))));
    TRY(require(id && left.size() <= UINT8_MAX, "a merge makes no token, or too long a one"));
    by_token[*id].push_back({rank++, static_cast<std::uint8_t>(left.size())});
  }
  std::vector<std::uint32_t> first_merge{0};
  std::vector<Merge> merges;
  for (const auto& group : by_token) {
    merges.insert(merges.end(), group.begin(), group.end());
    first_merge.push_back(static_cast<std::uint32_t>(merges.size()));
  }
  writer.add(first_merge);
  writer.add(merges);
  return {};
}

Result<> write_byte_pairs(const Json& tokenizer, util::SectionWriter& writer) {
  const Json& model = tokenizer.at("model");
  TRY(require(model.at("type") == "BPE" && splits_as_granite(tokenizer),
              "ModernBERT needs granite's kind of byte-level BPE"));
  std::vector<std::string> by_id(model.at("vocab").size());
  for (const auto& [spelled, id] : model.at("vocab").items()) {
    TRY(require(id.get<size_t>() < by_id.size(), "its token ids have gaps"));
    by_id[id.get<size_t>()] = unspell_bytes(spelled);
  }
  util::StringTableBuilder vocabulary;
  for (const std::string& bytes : by_id) vocabulary.add(bytes);
  TRY(require(vocabulary.size() == by_id.size(), "a token is repeated"));
  vocabulary.write(writer);
  return write_merges(model.at("merges"), vocabulary.view(), writer);
}

std::string decode_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  size_t bits = 0;
  unsigned count = 0;
  for (const char letter : text.substr(0, text.find_first_not_of(digits))) {
    bits = (bits << 6U) | digits.find(letter);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

// The map is the trie's size in bytes, the trie, and the replacements.
Result<> write_character_map(const Json& tokenizer, util::SectionWriter& writer) {
  std::string map;
  for (const Json& step : steps_of(tokenizer.at("normalizer"), "normalizers")) {
    if (step.at("type") == "Precompiled") {
      map = decode_base64(text_of(step.at("precompiled_charsmap")));
    } else {
      // Some exports trim and squeeze spaces here, which splitting at them does as well.
      const bool squeezes = step.at("type") == "Replace" && step.at("pattern").value("Regex", "") == " {2,}";
      TRY(require(squeezes || step.at("type") == "Strip", "it has an unknown normalizer"));
    }
  }
  std::uint32_t trie_size = 0;
  std::memcpy(&trie_size, map.data(), std::min(map.size(), sizeof trie_size));
  TRY(require(map.size() > sizeof trie_size + trie_size, "it has no SentencePiece character map"));
  writer.add(map.substr(sizeof trie_size, trie_size));
  writer.add(map.substr(sizeof trie_size + trie_size));
  return {};
}

Result<> write_unigrams(const Json& tokenizer, util::SectionWriter& writer) {
  const Json& model = tokenizer.at("model");
  TRY(require(model.at("type") == "Unigram" && !model.value("byte_fallback", false),
              "BERT needs multilingual MiniLM's kind of Unigram model"));
  util::StringTableBuilder vocabulary;
  std::vector<double> scores;
  size_t longest = 0;
  for (const Json& entry : model.at("vocab")) {
    const std::string& piece = text_of(entry.at(0));
    TRY(require(vocabulary.add(piece) == scores.size(), "a token is repeated"));
    scores.push_back(entry.at(1).get<double>());
    longest = std::max(longest, piece.size());
  }
  TRY(require(!scores.empty() && longest <= k_longest_piece, "it has no tokens, or too long a one"));
  constexpr double unknown_penalty = 10;  // SentencePiece's
  writer.add_value(UnigramSettings{std::ranges::min(scores) - unknown_penalty,
                                   model.at("unk_id").get<std::uint32_t>(),
                                   static_cast<std::uint32_t>(longest)});
  TRY(write_character_map(tokenizer, writer));
  vocabulary.write(writer);
  writer.add(scores);
  return {};
}

Result<> write_tokenizer(std::string_view text, Family family, util::SectionWriter& writer) try {
  const Json tokenizer = Json::parse(text);
  TRY(write_frame(tokenizer, writer));
  TRY(write_added_tokens(tokenizer, family, writer));
  return family == Family::granite ? write_byte_pairs(tokenizer, writer) : write_unigrams(tokenizer, writer);
} catch (const Json::exception& error) {
  return fail(Fault::invalid, "{}", error.what());
}

}  // namespace

Result<> convert_tokenizer(const fs::path& path, Family family, util::SectionWriter& writer) {
  const std::string text = TRY(util::read_file(path));
  const Result<> written = write_tokenizer(text, family, writer);
  if (!written) return fail(Fault::invalid, "cannot use {}: {}", path.string(), written.error().message);
  return {};
}

}  // namespace bellek::encoder
